#include "core/evaluation/fold.h"

#include <algorithm>
#include <cmath>

#include "core/data/parallel.h"
#include "core/matrix/cholesky.h"
#include "core/matrix/kernels.h"
#include "core/statistics/moments.h"

namespace silenced {
namespace {

VECTORISED double SumOfProducts(const double* a, const double* b, std::size_t count) {
  double sum = 0;
#pragma omp simd reduction(+ : sum)
  for (std::size_t i = 0; i < count; ++i) sum += a[i] * b[i];
  return sum;
}

}  // namespace

Fold::Fold(const Expression& values, std::size_t genes, const Design& design,
           std::span<const std::uint32_t> fold_of, std::size_t fold)
    : values_(values),
      places_(fold_of.size()),
      deviations_(genes * fold_of.size()),
      squares_(genes) {
  for (std::uint32_t row = 0; row < fold_of.size(); ++row) {
    (fold_of[row] == fold ? held_out_ : training_).push_back(row);
  }
  std::size_t place = 0;
  for (const std::uint32_t row : training_) places_[row] = place++;
  for (const std::uint32_t row : held_out_) places_[row] = place++;
  ParallelFor(genes, 4 * deviations_.size(), [&](std::size_t gene) { Centre(gene, design); });
}

void Fold::Centre(std::size_t gene, const Design& design) {
  double* out = &deviations_[gene * places_.size()];
  double raw = 0;
  for (const ExperimentRows& rows : design.batches()) {
    double sums[2] = {};
    double counts[2] = {};
    for (const std::uint32_t row : rows) {
      const double value = out[places_[row]] = values_(row, gene);
      if (std::isnan(value)) continue;
      const std::size_t part = places_[row] < training_.size() ? 0 : 1;
      sums[part] += value;
      ++counts[part];
      if (part == 0) raw += value * value;
    }
    const double mean = counts[0] > 0 ? sums[0] / counts[0] : sums[1] / counts[1];
    for (const std::uint32_t row : rows) {
      double& value = out[places_[row]];
      value = std::isnan(value) ? 0 : value - mean;
    }
  }
  const double squares = SumOfProducts(out, out, training_.size());
  squares_[gene] = silenced::Varies(squares, raw) ? squares : 0;
}

double Fold::SquaredError(std::uint32_t target, std::span<const std::uint32_t> regulators) const {
  const std::size_t count = regulators.size();
  const std::size_t trained = training_.size();
  std::vector<double> inverse(count * count);
  std::vector<double> moments(count);
  for (std::size_t i = 0; i < count; ++i) {
    const double* own = Deviations(regulators[i]);
    moments[i] = SumOfProducts(own, Deviations(target), trained);
    inverse[i * count + i] =
        squares_[regulators[i]] * (1 + static_cast<double>(count) / static_cast<double>(trained));
    for (std::size_t j = i + 1; j < count; ++j) {
      inverse[i * count + j] = SumOfProducts(own, Deviations(regulators[j]), trained);
    }
  }
  if (count > 0) {
    InvertLower(inverse.data(), count);
  }

  std::vector<double> errors(Deviations(target) + trained, Deviations(target) + places_.size());
  for (std::size_t i = 0; i < count; ++i) {
    double coefficient = 0;
    for (std::size_t j = 0; j < count; ++j) {
      coefficient += inverse[std::min(i, j) * count + std::max(i, j)] * moments[j];
    }
    const double* own = Deviations(regulators[i]) + trained;
    for (std::size_t k = 0; k < errors.size(); ++k) errors[k] -= coefficient * own[k];
  }
  for (std::size_t k = 0; k < errors.size(); ++k) {
    if (std::isnan(values_(held_out_[k], target))) errors[k] = 0;
  }
  return SumOfProducts(errors.data(), errors.data(), errors.size());
}

}  // namespace silenced
