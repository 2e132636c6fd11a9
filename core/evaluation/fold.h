#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/resampling/expression.h"

namespace silenced {

// Experiments split into those for training and those held out. Each gene is centred on its batch's
// mean in training, or on its own for a batch that is held out whole. A missing value is that mean.
class Fold {
 public:
  Fold(const Expression& values, std::size_t genes, const Design& design,
       std::span<const std::uint32_t> fold_of, std::size_t fold);

  const ExperimentRows& training() const { return training_; }
  // In training.
  bool Varies(std::size_t gene) const { return squares_[gene] > 0; }

  // The sum of squared errors over the target's measured, held-out values, for a ridge regression
  // whose prior is worth one experiment a regulator. The regulators must vary; there may be none.
  double SquaredError(std::uint32_t target, std::span<const std::uint32_t> regulators) const;

 private:
  // The training experiments first.
  const double* Deviations(std::size_t gene) const { return &deviations_[gene * places_.size()]; }
  void Centre(std::size_t gene, const Design& design);

  const Expression& values_;
  ExperimentRows training_;
  ExperimentRows held_out_;
  // Each experiment's place among the deviations.
  std::vector<std::size_t> places_;
  std::vector<double> deviations_;
  std::vector<double> squares_;
};

}  // namespace silenced
