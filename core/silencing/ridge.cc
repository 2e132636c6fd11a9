#include "core/silencing/ridge.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace silenced {
namespace {

constexpr double kPriorExperiments = 2;
constexpr double kStepsPerDoubling = 4;
constexpr double kWidestRange = 16;

}  // namespace

Ridge::Ridge(std::span<const double> variances)
    : active_(std::count_if(variances.begin(), variances.end(), [](double v) { return v > 0; })) {
  for (const double variance : variances) {
    const double ridge = kPriorExperiments * static_cast<double>(active_) * variance;
    exact_.push_back(ridge);
    // A ridge of zero passes through minus infinity and stays zero.
    held_.push_back(
        std::exp2(std::nearbyint(std::log2(ridge) * kStepsPerDoubling) / kStepsPerDoubling));
  }
  lowest_ = highest_ = held_;
}

std::optional<std::vector<RidgeStep>> Ridge::MoveTo(std::span<const double> variances) {
  const Ridge before = std::exchange(*this, Ridge(variances));
  if (before.held_.size() != held_.size()) return std::nullopt;
  std::vector<RidgeStep> steps;
  for (std::size_t row = 0; row < held_.size(); ++row) {
    lowest_[row] = std::min(before.lowest_[row], held_[row]);
    highest_[row] = std::max(before.highest_[row], held_[row]);
    // A row that starts or stops varying has ranged from zero.
    if (highest_[row] > kWidestRange * lowest_[row]) return std::nullopt;
    if (held_[row] != before.held_[row]) steps.push_back({row, held_[row] - before.held_[row]});
  }
  return steps;
}

}  // namespace silenced
