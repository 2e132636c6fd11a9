// What the estimator knows of one pair of genes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/data/edge.h"

namespace silenced {

// Another regulator of the target.
struct Mediator {
  std::uint32_t gene = 0;
  // With the pair's regulator, and into the target.
  double correlation = 0;
  double weight = 0;

  double contribution() const { return correlation * weight; }
};

// The silencing equation splits the correlation into a direct term and the mediators'
// contributions. If a gene does not vary, the numbers are zero.
struct EdgeAccount {
  Edge edge;
  // From 1; zero if the pair is no edge.
  std::size_t rank = 0;
  std::size_t pairs = 0;
  bool regulator_varies = false;
  bool target_varies = false;
  // The product of both genes' support, which is a factor of the score.
  double support = 0;

  double correlation = 0;
  std::vector<Mediator> mediators;
  double indirect = 0;

  // The target's response to the regulator's perturbations, if they count, and the score without.
  std::optional<double> z;
  double score_without = 0;

  // The weight before the ridge shrank it by 1 + 2 regulators / dof.
  double direct() const { return correlation - indirect; }
};

}  // namespace silenced
