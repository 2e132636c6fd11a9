#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "core/data/memory_budget.h"
#include "daemon/history/recorder.h"
#include "daemon/project/statistics.h"

namespace silenced {

// One project's network: it refreshes, stores and announces it. For the compute thread.
class LiveNetwork {
 public:
  LiveNetwork(Store& store, Observer& observer, const std::atomic<bool>& stop,
              std::shared_ptr<const NetworkState> stored)
      : recorder_(store),
        observer_(observer),
        statistics_(store, stop),
        network_(std::move(stored)) {}

  // Takes in everything up to the project's cut. A failure is announced, not thrown.
  void Refresh(const std::shared_ptr<const ProjectState>& project,
               std::vector<std::uint64_t> touched);

  // The best `count` edges of the last refresh. They hold their part of the budget.
  Export Top(std::size_t count, std::size_t limit, MemoryBudget& budget);

  // Of the last refresh. There is no estimator if that failed, and asking for it throws.
  const v1::Position& position() const { return network_->position; }
  const Estimator& estimator();

  // Work for an idle moment after a refresh.
  void Maintain(const ProjectState& project);

 private:
  // Fills in `next` and returns what subscribers must hear.
  v1::Event Solve(const ProjectState& project, std::vector<std::uint64_t> touched,
                  NetworkState& next);

  Recorder recorder_;
  Observer& observer_;
  Statistics statistics_;
  std::shared_ptr<const NetworkState> network_;
};

}  // namespace silenced
