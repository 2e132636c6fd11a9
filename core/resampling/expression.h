#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/resampling/design.h"

namespace silenced {

// A problem's transformed values as one dense table, from which other problems are made.
class Expression {
 public:
  // The problem must outlive it.
  explicit Expression(const Problem& problem);
  static std::size_t Bytes(const Problem& problem) {
    return problem.experiments() * problem.genes() * sizeof(double);
  }

  double operator()(std::size_t experiment, std::size_t gene) const {
    return values_[experiment * genes_ + gene];
  }

  // Makes the genes independent: each gets its own order within each batch. What the experimenter
  // decided stays in place: a missing value, and a gene's value where it was perturbed.
  void Shuffle(const Design& design, PortableRandom random);

  // These experiments, which may repeat. The result reads from this table.
  Problem Select(const ExperimentRows& rows) const;

 private:
  const Problem& problem_;
  std::size_t genes_;
  std::vector<double> values_;
};

}  // namespace silenced
