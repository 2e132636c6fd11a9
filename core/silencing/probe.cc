#include "core/silencing/probe.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "core/data/parallel.h"
#include "core/data/vectorised.h"

namespace silenced {

Probe::Probe(const TiledMatrix& dense, std::span<const Factor> factors,
             std::span<const double> ridge, const Shape& shape)
    : q_(shape.columns()) {
  std::mt19937 signs;
  for (const double value : ridge) {
    z_.push_back(value > 0 ? (signs() % 2 == 0 ? 1 : -1) / std::sqrt(value) : 0);
  }
  ParallelFor(dense.shape().panels, shape.cells(), [&](std::size_t panel) {
    AddProjection(dense, panel, z_.data(), 1, &q_[panel * kTile]);
  });
  Add(factors);
}

VECTORISED void Probe::Add(std::span<const Factor> factors) {
  for (const Factor& factor : factors) {
    const double* values = factor.values->data();
    const double along = factor.sign * std::transform_reduce(z_.begin(), z_.end(), values, 0.0);
    for (std::size_t slot = 0; slot < q_.size(); ++slot) q_[slot] += along * values[slot];
  }
}

std::vector<double> Probe::Input(std::span<const double> ridge) const {
  std::vector<double> input(z_.size());
  for (std::size_t row = 0; row < z_.size(); ++row) input[row] = q_[row] + ridge[row] * z_[row];
  return input;
}

VECTORISED double Probe::Residual(std::span<const double> output, std::span<const double> ridge,
                                  std::span<const double> squares) const {
  double largest = 0;
  double sum = 0;
  const std::size_t rows = z_.size();
  // Squared errors. Their sum notices one that is not a number.
#pragma omp simd reduction(max : largest) reduction(+ : sum)
  for (std::size_t slot = rows; slot < q_.size(); ++slot) {
    const double error = output[slot] - q_[slot];
    const double relative = error / squares[slot] * error;
    largest = std::max(largest, squares[slot] > 0 ? relative : 0);
    sum += squares[slot] > 0 ? relative : 0;
  }
  for (std::size_t slot = 0; slot < rows; ++slot) {
    const double error = (output[slot] - z_[slot]) * std::sqrt(ridge[slot]);
    largest = std::max(largest, error * error);
    sum += error * error;
  }
  return std::isfinite(sum) ? std::sqrt(largest) : HUGE_VAL;
}

}  // namespace silenced
