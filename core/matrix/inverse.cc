#include "core/matrix/inverse.h"

#include <algorithm>
#include <cmath>
#include <complex>
#include <limits>
#include <optional>
#include <vector>

#include "core/data/parallel.h"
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
  for (const double sum : sums) largest = std::isnan(sum) ? kInfinite : std::max(largest, sum);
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
bool InvertByCholesky(double* matrix, std::size_t order) {
  std::vector<double> diagonal(order);
  for (std::size_t i = 0; i < order; ++i) diagonal[i] = matrix[i * order + i];
  const auto size = static_cast<lapack_int>(order);
  lapack_int status = 0;
  // LAPACK's lower triangle is the upper one by rows.
  LAPACK_dpotrf("L", &size, matrix, &size, &status);
  if (status == 0) {
    LAPACK_dpotri("L", &size, matrix, &size, &status);
    TransposeSquare(matrix, order);
  } else {
    for (std::size_t i = 0; i < order; ++i) matrix[i * order + i] = diagonal[i];
  }
  MirrorLower(matrix, order);
  return status == 0;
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

}  // namespace

double InvertSquare(double* matrix, std::size_t order) {
  constexpr std::size_t kWorthThreads = 1000;
  if (order == 0) return 1;
  std::optional<SerialBlas> serial;
  if (order < kWorthThreads) serial.emplace();
  const double norm = LargestRowSum(matrix, order);
  const bool inverted =
      (IsSymmetric(matrix, order) && InvertByCholesky(matrix, order)) || InvertByLu(matrix, order);
  return inverted && norm < kInfinite ? norm * LargestRowSum(matrix, order) : kInfinite;
}

}  // namespace silenced
