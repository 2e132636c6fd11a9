#pragma once

#include <cstddef>

#include "core/methods/registry.h"

namespace silenced {

inline constexpr std::size_t kMostFolds = 1000;

// For each fold: infers the network of the other experiments, fits each target to its regulators
// there, and predicts it in the fold. The table has a row for each gene that varies, best first,
// with the share of its variance that was predicted, and the same for as many random regulators.
Inference PredictHeldOut(const Method& method, const Problem& problem, const RunOptions& options,
                         std::size_t folds, MemoryBudget& budget);

}  // namespace silenced
