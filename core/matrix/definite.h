#pragma once

#include "core/matrix/tiled_matrix.h"

namespace silenced {

// Turns [A | B] into [A^-1 | A^-1 B] in place, on all threads and to the same bits at any number of
// them. A is the leading square. False, with the matrix spoilt, if A is not positive definite.
[[nodiscard]] bool SolveDefinite(TiledMatrix& matrix);

}  // namespace silenced
