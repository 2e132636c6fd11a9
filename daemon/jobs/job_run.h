#pragma once

#include <atomic>
#include <functional>
#include <optional>

#include "core/data/memory_budget.h"
#include "daemon/project/state.h"
#include "daemon/store/store.h"

namespace silenced {

// Hears of the share that is done, and the seconds that remain, a few times a second.
using JobProgress = std::function<void(double share, std::optional<double> seconds)>;

// Computes and stores the result of a job at its moment, going on from the pieces that an earlier
// attempt left. Once `interrupt` is set it soon throws.
v1::Job::Result RunJob(Store& store, MemoryBudget& budget, const ProjectState& project,
                       const stored::Job& job, const std::atomic<bool>& interrupt,
                       const JobProgress& progress);

}  // namespace silenced
