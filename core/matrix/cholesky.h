#pragma once

#include <cstddef>

namespace silenced {

// Replaces the lower triangle of a positive definite, column-major matrix by that of its inverse.
// Throws if it is not positive definite.
void InvertLower(double* matrix, std::size_t order);

// The same for the inverse of its factor L, where the matrix is L L^T. Returns whether there is
// one.
[[nodiscard]] bool InvertCholeskyFactor(double* matrix, std::size_t order);

}  // namespace silenced
