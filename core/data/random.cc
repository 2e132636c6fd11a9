#include "core/data/random.h"

#include <cmath>
#include <numbers>
#include <numeric>
#include <utility>

#include "core/data/mix.h"

namespace silenced {
namespace {

// By the series of 2 atanh, to 1e-15.
double PortableLog(double value) {
  int exponent = 0;
  const double mantissa = std::frexp(value, &exponent) * std::numbers::sqrt2;
  const double ratio = (mantissa - 1) / (mantissa + 1);
  double series = 0;
  for (int power = 19; power > 0; power -= 2) series = series * (ratio * ratio) + 1.0 / power;
  return 2 * ratio * series + (exponent - 0.5) * std::numbers::ln2;
}

}  // namespace

PortableRandom::PortableRandom(std::uint64_t seed, DrawnFor use, std::uint64_t index)
    : state_(Mix(Mix(Mix(seed) + static_cast<std::uint64_t>(use)) + index)) {}

double PortableRandom::Uniform() { return static_cast<double>(SplitMix(state_) >> 11) * 0x1p-53; }

std::uint32_t PortableRandom::Below(std::size_t bound) {
  return static_cast<std::uint32_t>(Uniform() * static_cast<double>(bound));
}

// Marsaglia's polar method.
double PortableRandom::Normal() {
  if (const std::optional<double> spare = std::exchange(spare_normal_, std::nullopt)) return *spare;
  for (;;) {
    const double first = 2 * Uniform() - 1;
    const double second = 2 * Uniform() - 1;
    const double square = first * first + second * second;
    if (square == 0 || square > 0.999999) continue;
    const double scale = std::sqrt(-2 * PortableLog(square) / square);
    spare_normal_ = second * scale;
    return first * scale;
  }
}

// exp(2 asinh(z / 2)), which needs only a square root.
double PortableRandom::Factor(double spread) {
  if (spread == 0) return 1;
  const double half = spread * Normal() / 2;
  const double root = half + std::sqrt(1 + half * half);
  return root * root;
}

std::vector<std::uint32_t> PortableRandom::Permutation(std::uint32_t count) {
  std::vector<std::uint32_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  for (std::uint32_t left = count; left > 1; --left) std::swap(order[left - 1], order[Below(left)]);
  return order;
}

}  // namespace silenced
