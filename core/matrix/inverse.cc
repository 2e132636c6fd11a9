#include "core/matrix/inverse.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <limits>
#include <utility>
#include <vector>

#include "core/data/parallel.h"
#include "core/matrix/definite.h"
#include "core/matrix/kernels.h"
#include "core/matrix/product.h"
#include "core/matrix/threads.h"

// In C++'s terms, since it would otherwise bring in <complex.h> and its macro I.
#define lapack_complex_float std::complex<float>
#define lapack_complex_double std::complex<double>
#include <lapack.h>

namespace silenced {
namespace {

constexpr double kInfinite = std::numeric_limits<double>::infinity();

double LargestRowSum(const double* matrix, std::size_t order) {
  std::vector<double> sums(order);
  ParallelFor(order, order * order, [&](std::size_t i) {
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (std::size_t j = 0; j < order; ++j) sum += std::abs(matrix[i * order + j]);
    sums[i] = sum;
  });
  double largest = 0;
  for (const double sum : sums) {
    if (std::isnan(sum)) return kInfinite;
    largest = std::max(largest, sum);
  }
  return largest;
}

// But for rounding: NumPy's correlations differ from their mirror images in the last bit.
bool IsSymmetric(const double* matrix, std::size_t order) {
  for (std::size_t i = 0; i < order; ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const double cell = matrix[i * order + j];
      if (std::abs(cell - matrix[j * order + i]) > 1e-15 * std::abs(cell)) return false;
    }
  }
  return true;
}

// Leaves the matrix as it was unless it is positive definite.
bool InvertDefinite(double* matrix, std::size_t order) {
  TiledMatrix tiled({TilesFor(order), TilesFor(order)});
  const std::size_t padded = tiled.shape().rows();
  ParallelFor(padded, order * order, [&](std::size_t i) {
    for (std::size_t j = i / kTile * kTile; j < padded; ++j) {
      tiled(i, j) = std::max(i, j) < order ? matrix[i * order + j] : i == j ? 1 : 0;
    }
  });
  if (!SolveDefinite(tiled)) return false;
  ParallelFor(order, order * order, [&](std::size_t i) {
    for (std::size_t j = 0; j < order; ++j) matrix[i * order + j] = tiled(i, j);
  });
  return true;
}

bool InvertByLu(double* matrix, std::size_t order) {
  constexpr lapack_int kBlock = 64;
  const auto size = static_cast<lapack_int>(order);
  const lapack_int room = kBlock * size;
  std::vector<lapack_int> pivots(order);
  std::vector<double> work(room);
  lapack_int status = 0;
  LAPACK_dgetrf(&size, &size, matrix, &size, pivots.data(), &status);
  if (status == 0) LAPACK_dgetri(&size, matrix, &size, pivots.data(), work.data(), &room, &status);
  return status == 0;
}

// LAPACK's rounding depends on its threads. So it runs on one, and a large matrix is eliminated a
// panel of columns at a time, with the products in parallel.
constexpr std::size_t kPanelWidth = 128;

// square -= left * right, for a row-major `left` of `depth` columns.
void SubtractProduct(double* square, std::size_t order, const double* left, Strided right,
                     std::size_t depth) {
  constexpr std::size_t kRows = 96;
  const std::size_t strips = TilesFor(order);
  Buffer packed(strips * depth * kTile);
  ParallelFor(strips, packed.size(), [&](std::size_t strip) {
    for (std::size_t k = 0; k < depth; ++k) {
      for (std::size_t j = 0; j < std::min(kTile, order - strip * kTile); ++j) {
        packed.data()[(strip * depth + k) * kTile + j] = right(k, strip * kTile + j);
      }
    }
  });
  ParallelFor((order + kRows - 1) / kRows, order * order * depth / 8, [&](std::size_t band) {
    const std::size_t top = band * kRows;
    const std::size_t rows = std::min(kRows, order - top);
    Buffer sums(rows * kTile);
    for (std::size_t first = 0; first < order; first += kTile) {
      for (std::size_t i = 0; i < rows; ++i) {
        for (std::size_t j = 0; j < kTile; j += 8) {
          __builtin_prefetch(square + (top + i) * order + std::min(first + j, order - 1));
        }
      }
      std::fill_n(sums.data(), sums.size(), 0);
      MultiplyAdd({left + top * depth, depth, 1}, packed.data() + first * depth, rows, depth,
                  sums.data());
      for (std::size_t i = 0; i < rows; ++i) {
        double* row = square + (top + i) * order;
        const std::size_t end = std::min(first + kTile, order);
        for (std::size_t j = first; j < end; ++j) row[j] -= sums.data()[i * kTile + j - first];
      }
    }
  });
}

// Swaps a panel's pivot rows into place, and adds to `swaps` the row that each one came from.
void PivotPanel(double* matrix, std::size_t order, std::size_t first, std::size_t width,
                std::vector<std::size_t>& swaps) {
  const std::size_t height = order - first;
  std::vector<double> columns(height * width);
  for (std::size_t i = 0; i < height; ++i) {
    for (std::size_t j = 0; j < width; ++j) {
      columns[j * height + i] = matrix[(first + i) * order + first + j];
    }
  }
  const auto row_count = static_cast<lapack_int>(height);
  const auto column_count = static_cast<lapack_int>(width);
  std::array<lapack_int, kPanelWidth> pivots{};
  lapack_int status = 0;
  LAPACK_dgetrf(&row_count, &column_count, columns.data(), &row_count, pivots.data(), &status);
  for (std::size_t i = 0; i < width; ++i) {
    swaps.push_back(first + pivots[i] - 1);
    double* row = matrix + (first + i) * order;
    if (swaps.back() != first + i)
      std::swap_ranges(row, row + order, matrix + swaps.back() * order);
  }
}

// Gauss-Jordan elimination with partial pivoting.
bool InvertByElimination(double* matrix, std::size_t order) {
  std::vector<std::size_t> swaps;
  Buffer panel(order * kPanelWidth);
  Buffer solved(order * kPanelWidth);
  for (std::size_t first = 0; first < order; first += kPanelWidth) {
    const std::size_t width = std::min(kPanelWidth, order - first);
    PivotPanel(matrix, order, first, width, swaps);
    ParallelFor(order, panel.size(), [&](std::size_t i) {
      for (std::size_t j = 0; j < width; ++j) {
        panel.data()[i * width + j] =
            std::exchange(matrix[i * order + first + j], i == first + j ? 1 : 0);
      }
    });
    std::vector<double> block(panel.data() + first * width, panel.data() + (first + width) * width);
    if (!InvertByLu(block.data(), width)) return false;
    double* pivot_rows = matrix + first * order;
    MultiplyInto({block.data(), width, 1}, {pivot_rows, order, 1}, {width, width, order},
                 solved.data(), order);
    SubtractProduct(matrix, order, panel.data(), {solved.data(), order, 1}, width);
    std::copy_n(solved.data(), width * order, pivot_rows);
  }
  ParallelFor(order, order * order, [&](std::size_t i) {
    double* row = matrix + i * order;
    for (std::size_t j = order; j-- > 0;) std::swap(row[j], row[swaps[j]]);
  });
  return true;
}

}  // namespace

double InvertSquare(double* matrix, std::size_t order) {
  constexpr std::size_t kWorthThreads = 1000;
  if (order == 0) return 1;
  KeepBlasSerial();
  const auto general = order < kWorthThreads ? InvertByLu : InvertByElimination;
  const double norm = LargestRowSum(matrix, order);
  const bool inverted =
      (IsSymmetric(matrix, order) && InvertDefinite(matrix, order)) || general(matrix, order);
  return inverted && norm < kInfinite ? norm * LargestRowSum(matrix, order) : kInfinite;
}

}  // namespace silenced
