// The edges whose weights differ between two conditions. docs/explain.md describes the test.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "core/methods/registry.h"

namespace silenced {

inline constexpr std::size_t kFewestPermutations = 20;
inline constexpr std::size_t kDefaultPermutations = 100;
inline constexpr std::size_t kMostPermutations = 100'000;

struct DifferenceOptions {
  std::string tag;
  std::string versus;
  std::size_t permutations = kDefaultPermutations;
  // Keeps the edges whose rate is at most this.
  std::optional<double> fdr;
};

// An edge's weight is that with `tag` less that with `versus`, and its score says by how many
// standard deviations this departs from permuted splits. The columns are weight_tag, weight_versus,
// expected (the difference in permuted splits), p and fdr.
Inference InferDifference(const Method& method, const Problem& problem, const RunOptions& options,
                          const DifferenceOptions& difference, MemoryBudget& budget);

}  // namespace silenced
