// Lists of edges that each name their genes, and how they come to share one numbering.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/data/edge.h"

namespace silenced {

struct EdgeList {
  std::vector<std::string> genes;
  std::vector<Edge> edges;
};

// Numbers names by their place in `genes`, which must be distinct and gains those that it lacks.
class GeneNumbering {
 public:
  explicit GeneNumbering(std::vector<std::string>& genes);

  std::vector<std::uint32_t> Add(std::span<const std::string> names);

 private:
  std::vector<std::string>& genes_;
  std::unordered_map<std::string, std::uint32_t> numbers_;
};

// Gene i becomes gene numbers[i].
void Renumber(std::span<Edge> edges, std::span<const std::uint32_t> numbers);

}  // namespace silenced
