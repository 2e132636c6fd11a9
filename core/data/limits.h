#pragma once

#include <cstddef>

namespace silenced {

// The defaults of the stated limits. The daemon's configuration can change its own.
struct Limits {
  std::size_t genes = 100'000;
  std::size_t request_bytes = std::size_t{64} << 20;
  std::size_t published_edges = 1'000'000;
  std::size_t export_edges = 50'000'000;
};

}  // namespace silenced
