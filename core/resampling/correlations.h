#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/methods/standardised.h"
#include "core/resampling/design.h"

namespace silenced {

// Turns a resample's scores into evidence of dependence. A method that shares a target's score
// among its regulators leaves each gene of a large module no more than chance gives to one of
// shuffled data; their correlation tells the two apart.
class Correlations {
 public:
  // Keeps a copy, as floats. Each call of Amplify takes as much again.
  Correlations(const Standardised& data, std::size_t genes);

  // Multiplies the score of each edge whose genes correlate by over two standard errors, in these
  // ascending rows, by how many times over. The others, such as U-shaped links, keep their score.
  void Amplify(std::span<Edge> edges, const ExperimentRows& rows) const;

 private:
  std::size_t experiments_;
  std::size_t genes_;
  // Gene by gene, from the batches' means.
  std::vector<float> deviations_;
};

}  // namespace silenced
