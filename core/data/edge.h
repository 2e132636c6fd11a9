#pragma once

#include <cstdint>

namespace silenced {

// Its ends are indices into a list of genes.
struct Edge {
  std::uint32_t regulator = 0;
  std::uint32_t target = 0;
  double score = 0;
  double weight = 0;

  std::uint64_t key() const { return std::uint64_t{regulator} << 32 | target; }
  bool operator==(const Edge&) const = default;
};

}  // namespace silenced
