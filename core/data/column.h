#pragma once

#include <string>
#include <vector>

namespace silenced {

// Of a table of results: it holds numbers or texts, not both.
struct Column {
  std::string name;
  std::vector<double> numbers;
  std::vector<std::string> texts;

  std::size_t size() const { return numbers.size() + texts.size(); }
};

}  // namespace silenced
