#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "daemon/history/thinning.h"
#include "daemon/project/state.h"
#include "daemon/store/store.h"

namespace silenced {

// Stores one project's networks: the latest, and a thinned history. For one thread.
class Recorder {
 public:
  explicit Recorder(Store& store) : database_(store.database()) {}

  // `network` reflects the project's cut. Stores it whole or not at all.
  void Record(const ProjectState& project, const NetworkState& network);

 private:
  Database& database_;
  // Read at the first use, and again after a failure.
  std::optional<std::vector<KeptRevision>> kept_;
  std::uint64_t stored_regulators_ = 0;
  // Both hold only for this opening of the database.
  std::uint64_t opening_ = 0;
};

}  // namespace silenced
