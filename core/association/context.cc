#include "core/association/context.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/data/parallel.h"
#include "core/matrix/kernels.h"

namespace silenced {
namespace {

// Of each row, or of each column.
struct Backgrounds {
  explicit Backgrounds(std::size_t size) : means(size), scales(size) {}

  void Set(std::size_t i, double sum, double squares, std::size_t count) {
    if (count == 0) return;
    means[i] = sum / static_cast<double>(count);
    const double variance = squares / static_cast<double>(count) - means[i] * means[i];
    // Less is the rounding of equal cells.
    if (variance > 1e-12 * means[i] * means[i]) scales[i] = 1 / std::sqrt(variance);
  }

  std::vector<double> means;
  // One over the standard deviation, or zero if the cells are equal.
  std::vector<double> scales;
};

struct PowerSums {
  double values;
  double squares;
};

// Also adds each cell and its square to its column's sums.
VECTORISED PowerSums SumRow(std::span<const double> row, double* column_values,
                            double* column_squares) {
  double values = 0;
  double squares = 0;
#pragma omp simd reduction(+ : values, squares)
  for (std::size_t j = 0; j < row.size(); ++j) {
    values += row[j];
    squares += row[j] * row[j];
    column_values[j] += row[j];
    column_squares[j] += row[j] * row[j];
  }
  return {values, squares};
}

VECTORISED void CombineZScores(std::span<double> row, double mean, double scale,
                               const double* column_means, const double* column_scales) {
#pragma omp simd
  for (std::size_t j = 0; j < row.size(); ++j) {
    const double in_row = std::max(row[j] - mean, 0.0) * scale;
    const double in_column = std::max(row[j] - column_means[j], 0.0) * column_scales[j];
    row[j] = std::sqrt(in_row * in_row + in_column * in_column);
  }
}

}  // namespace

void ScoreInContext(PairMatrix& information) {
  // A fixed number, so that the sums do not depend on the threads.
  constexpr std::size_t kParts = 16;
  const std::size_t genes = information.rows();
  const std::size_t regulators = information.regulators();
  if (regulators == 0) return;
  Backgrounds rows(genes);
  std::vector<double> values(kParts * regulators);
  std::vector<double> squares(kParts * regulators);
  ParallelFor(kParts, genes * regulators, [&](std::size_t part) {
    for (std::size_t i = part * genes / kParts; i < (part + 1) * genes / kParts; ++i) {
      if (i < regulators) information.Row(i)[i] = 0;
      const PowerSums sums =
          SumRow(information.Row(i), &values[part * regulators], &squares[part * regulators]);
      rows.Set(i, sums.values, sums.squares, regulators - (i < regulators ? 1 : 0));
    }
  });
  Backgrounds columns(regulators);
  for (std::size_t j = 0; j < regulators; ++j) {
    for (std::size_t part = 1; part < kParts; ++part) {
      values[j] += values[part * regulators + j];
      squares[j] += squares[part * regulators + j];
    }
    columns.Set(j, values[j], squares[j], genes - 1);
  }
  ParallelFor(genes, genes * regulators, [&](std::size_t i) {
    CombineZScores(information.Row(i), rows.means[i], rows.scales[i], columns.means.data(),
                   columns.scales.data());
  });
}

}  // namespace silenced
