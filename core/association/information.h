// Mutual information between binned genes (the paper's S41).
#pragma once

#include <cstddef>

#include "core/association/ranks.h"
#include "core/silencing/dense.h"

namespace silenced {

inline constexpr std::size_t kMostBins = 32;

// The cube root of the experiments, rounded, from 2 to 16.
std::size_t DefaultBins(std::size_t experiments);

// In nats, of each gene with each regulator; the diagonal holds the regulators' entropies, which
// are above zero. Each gene is cut into `bins` of equal frequency within each batch. Ties share the
// bin of their middle, except that a batch's lowest value is always in the first.
PairMatrix MutualInformation(const Standardised& data, const BatchMembers& batches,
                             std::size_t bins, Run& run, double share);

// The same over the root of the two genes' entropies, so that the diagonal is 1, as G's must be.
PairMatrix NormalisedInformation(const Standardised& data, const BatchMembers& batches,
                                 std::size_t bins, Run& run, double share);

}  // namespace silenced
