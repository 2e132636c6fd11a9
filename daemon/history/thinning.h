#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace silenced {

struct KeptRevision {
  std::uint64_t revision = 0;
  std::int64_t unix_milliseconds = 0;
  std::size_t edges = 0;
};

// Takes revisions out of `kept`, which is oldest first, until at most 1,000 are left, with at most
// 4 million edges or else only 16; and returns them. The newest quarter stays whole. Of the rest,
// those go first whose loss leaves the shortest gap relative to their age, so that the gaps grow in
// step with age, and a network that stood for a weekend outlasts the steps of a bulk load.
std::vector<std::uint64_t> Thin(std::vector<KeptRevision>& kept);

}  // namespace silenced
