#pragma once

#include <cstddef>

namespace silenced {

// Inverts a square matrix in place: in half the time if it is symmetric and positive definite.
// Returns its condition number in the maximum norm, infinite if it is singular.
// The result is the same at any thread count.
double InvertSquare(double* matrix, std::size_t order);

}  // namespace silenced
