#pragma once

#include <cstddef>

namespace silenced {

// Replaces the lower triangle of a positive definite, column-major matrix by that of its inverse.
// Throws if it is not positive definite.
void InvertLower(double* matrix, std::size_t order);

}  // namespace silenced
