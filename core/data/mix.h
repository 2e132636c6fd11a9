#pragma once

#include <cstdint>

namespace silenced {

// The finaliser of SplitMix64: each input bit reaches every output bit, so sums of results make a
// hash that ignores order.
inline std::uint64_t Mix(std::uint64_t x) {
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
  x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
  return x ^ (x >> 31);
}

// Advances `state`, and returns the next number of SplitMix64.
inline std::uint64_t SplitMix(std::uint64_t& state) { return Mix(state += 0x9e3779b97f4a7c15); }

}  // namespace silenced
