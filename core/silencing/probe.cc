#include "core/silencing/probe.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "core/data/parallel.h"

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

void Probe::Add(std::span<const Factor> factors) {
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

double Probe::Residual(std::span<const double> output, std::span<const double> ridge,
                       std::span<const double> squares) const {
  double largest = 0;
  for (std::size_t slot = 0; slot < q_.size(); ++slot) {
    if (squares[slot] == 0) continue;
    const double error = slot < z_.size() ? (output[slot] - z_[slot]) * std::sqrt(ridge[slot])
                                          : (output[slot] - q_[slot]) / std::sqrt(squares[slot]);
    if (!std::isfinite(error)) return HUGE_VAL;
    largest = std::max(largest, std::abs(error));
  }
  return largest;
}

}  // namespace silenced
