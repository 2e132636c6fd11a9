// ARACNE's data processing inequality (Margolin et al., 2006).
#pragma once

#include "core/silencing/dense.h"

namespace silenced {

// Zeroes the diagonal, and each cell that is below 1 - `tolerance` times both other sides of a
// triangle through a regulator. All triangles are judged before any cell goes. The regulators'
// square must be symmetric. Works in one set of pieces, and advances the run by `share`.
void DropWeakestOfTriangles(PairMatrix& information, double tolerance, Run& run, double share);

}  // namespace silenced
