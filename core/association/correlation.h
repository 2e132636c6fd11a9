#pragma once

#include "core/methods/standardised.h"
#include "core/silencing/dense.h"

namespace silenced {

// Pearson's correlation of each gene with each regulator (the paper's S40), or after ReplaceByRanks
// Spearman's. Like every builder of G, it reserves its memory and advances the run by `share`.
PairMatrix Correlate(const Standardised& data, Run& run, double share);

// Fills `out` with the dot products of the genes with `regulators`, which are laid out as the
// regulators' own columns. Of the square, only the lower triangle is used, and mirrored.
void CorrelateWith(const Standardised& data, const double* regulators, PairMatrix& out, Run& run,
                   double share);

}  // namespace silenced
