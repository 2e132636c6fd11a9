// Products of plain matrices. They give the same bits at any thread count.
#pragma once

#include <cstddef>

#include "core/matrix/tiled_matrix.h"

namespace silenced {

struct ProductShape {
  std::size_t rows;
  std::size_t depth;
  std::size_t columns;
};

// out = left * right, row-major. `out` must overlap neither.
void MultiplyInto(Strided left, Strided right, ProductShape shape, double* out,
                  std::size_t out_stride);

// For a row-major square: copies the lower triangle over the upper, or swaps the two.
void MirrorLower(double* square, std::size_t order);
void TransposeSquare(double* square, std::size_t order);

}  // namespace silenced
