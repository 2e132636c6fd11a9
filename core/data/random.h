// Random numbers from integer and correctly rounded arithmetic alone. The distributions of
// <random>, std::shuffle and the functions of <cmath> differ between standard libraries.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace silenced {

// What the numbers are for. Each use has its own streams, so that one setting leaves the draws of
// the others alone: more noise never means another network.
enum class DrawnFor : std::uint64_t {
  kLinks,
  kHiding,
  kVariation,
  kNoise,
  kResponseNoise,
  kHalves,
  kResample,
  kShuffle,
  kFolds,
  kBaseline,
  kConditions
};

class PortableRandom {
 public:
  PortableRandom(std::uint64_t seed, DrawnFor use, std::uint64_t index = 0);

  // In [0, 1).
  double Uniform();
  std::uint32_t Below(std::size_t bound);
  double Normal();
  // Positive, with median 1, and close to exp(spread * Normal()) for a small spread.
  double Factor(double spread);
  // 0 to count - 1, in any order.
  std::vector<std::uint32_t> Permutation(std::uint32_t count);

 private:
  std::uint64_t state_;
  std::optional<double> spare_normal_;
};

}  // namespace silenced
