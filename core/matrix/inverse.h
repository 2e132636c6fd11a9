#pragma once

#include <cstddef>

namespace silenced {

// Inverts a square matrix in place: by Cholesky if it is symmetric and positive definite, else by
// pivoted LU. Returns its condition number in the maximum norm, infinite if it is singular.
double InvertSquare(double* matrix, std::size_t order);

}  // namespace silenced
