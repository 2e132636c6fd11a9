// The significance of correlations, after section IV.4 of the paper. Each function replaces a
// correlation by -log10 of its two-sided P-value, with the correlation's sign.
#pragma once

#include <cstddef>

#include "core/association/ranks.h"
#include "core/silencing/dense.h"

namespace silenced {

// By Student's t. `dof` is that of the problem, and at least 2.
void TestByStudent(PairMatrix& correlations, std::size_t dof, Run& run, double share);

// By shuffling the regulators within each batch, with the run's seed. P is (1 + the shuffles that
// correlate at least as strongly) / (1 + shuffles).
void TestByShuffling(PairMatrix& correlations, const Standardised& data,
                     const BatchMembers& batches, std::size_t shuffles, Run& run, double share);

// Turns the result of either into a G: the signed 1 - P, with a unit diagonal.
void ToConfidence(PairMatrix& significance);

}  // namespace silenced
