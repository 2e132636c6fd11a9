// CLR, the context likelihood of relatedness (Faith et al., 2007).
#pragma once

#include "core/silencing/dense.h"

namespace silenced {

// Replaces each cell by the length of its two z-scores, negative ones taken as zero: among its
// target's cells, and among its regulator's. The diagonal takes no part, and becomes zero.
void ScoreInContext(PairMatrix& information);

}  // namespace silenced
