#pragma once

#include <string>
#include <vector>

namespace silenced {

struct GeneSet {
  std::string name;
  std::vector<std::string> genes;
};

}  // namespace silenced
