#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/data/dataset.h"
#include "core/data/edge.h"

namespace silenced {

struct LiveOptions {
  // How many of the best edges; all if absent.
  std::optional<std::size_t> top;
  // A job that needs more is refused. DefaultMemoryBudget in proto/wire/host.h suits.
  std::size_t memory_bytes = 0;
  // Zero: one for each core.
  int threads = 0;
  // Receives the share of the work that is done, now and then.
  std::function<void(double)> progress;
};

struct LiveResult {
  // Best first, as indices into the dataset's panel.
  std::vector<Edge> edges;
  std::vector<std::string> notes;
};

// The network that the daemon would give for the same experiments. Needs three of them.
LiveResult InferLive(const Dataset& dataset, const LiveOptions& options);

}  // namespace silenced
