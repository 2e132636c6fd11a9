#include "core/matrix/product.h"

#include <algorithm>
#include <utility>

#include "core/data/parallel.h"
#include "core/matrix/kernels.h"

namespace silenced {
namespace {

// Calls visit(lower, upper) for each pair of cells across the diagonal, tile by tile.
template <typename Visit>
void ForMirroredCells(double* square, std::size_t order, const Visit& visit) {
  ParallelFor(TilesFor(order), order * order, [&](std::size_t band) {
    const std::size_t end = std::min(order, (band + 1) * kTile);
    for (std::size_t first = 0; first < end; first += kTile) {
      for (std::size_t i = band * kTile; i < end; ++i) {
        for (std::size_t j = first; j < std::min(i, first + kTile); ++j) {
          visit(square[i * order + j], square[j * order + i]);
        }
      }
    }
  });
}

}  // namespace

void MultiplyInto(Strided left, Strided right, ProductShape shape, double* out,
                  std::size_t out_stride) {
  // Enough rows to pay for packing a strip, and a strip that stays in the first cache.
  constexpr std::size_t kRows = 512;
  constexpr std::size_t kDepth = 128;
  const std::size_t panels = TilesFor(shape.columns);
  const std::size_t tasks = (shape.rows + kRows - 1) / kRows * panels;
  ParallelFor(tasks, shape.rows * shape.depth * shape.columns / 8, [&](std::size_t task) {
    const std::size_t row = task / panels * kRows;
    const std::size_t column = task % panels * kTile;
    const std::size_t rows = std::min(kRows, shape.rows - row);
    const std::size_t columns = std::min(kTile, shape.columns - column);
    Buffer strips((kDepth + rows) * kTile);
    double* sums = strips.data() + kDepth * kTile;
    for (std::size_t first = 0; first < shape.depth; first += kDepth) {
      const std::size_t depth = std::min(kDepth, shape.depth - first);
      for (std::size_t j = 0; j < columns; ++j) {
        for (std::size_t k = 0; k < depth; ++k) {
          strips.data()[k * kTile + j] = right(first + k, column + j);
        }
      }
      MultiplyAdd({&left(row, first), left.row_stride, left.column_stride}, strips.data(), rows,
                  depth, sums);
    }
    for (std::size_t i = 0; i < rows; ++i) {
      std::copy_n(sums + i * kTile, columns, out + (row + i) * out_stride + column);
    }
  });
}

void MirrorLower(double* square, std::size_t order) {
  ForMirroredCells(square, order, [](double lower, double& upper) { upper = lower; });
}

void TransposeSquare(double* square, std::size_t order) {
  ForMirroredCells(square, order, [](double& lower, double& upper) { std::swap(lower, upper); });
}

}  // namespace silenced
