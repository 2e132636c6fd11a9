#include "core/methods/live.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/data/error.h"
#include "core/data/text.h"
#include "core/matrix/threads.h"
#include "core/ranking/order.h"
#include "core/silencing/estimator.h"

namespace silenced {

LiveResult InferLive(const Dataset& dataset, const LiveOptions& options) {
  const Roster& roster = dataset.roster();
  const Study& study = dataset.study();
  const std::size_t used = roster.size() - roster.quarantined();
  if (used < 3) {
    throw Error(fmt::format("a network needs at least 3 experiments, but the input has {}",
                            Count(used, "usable one")));
  }
  if (roster.dof() == 0) {
    throw Error("every experiment is alone in its batch, so no gene varies; merge the batches");
  }

  const Footprint footprint{study.RegulatorIndices().size(), study.panel->size(), used,
                            roster.groups()};
  const std::size_t pairs = footprint.regulators * (footprint.genes - 1);
  const std::size_t count = std::min(options.top.value_or(pairs), pairs);
  MemoryBudget budget(options.memory_bytes);
  Reservation reservation(budget);
  footprint.Reserve(reservation, 0);
  CheckExportSize(count, Limits().export_edges);
  footprint.Reserve(reservation, BestEdges::Bytes(count));

  SetThreads(options.threads);
  Estimator estimator(study);
  std::vector<double> values(footprint.genes);
  std::size_t added = 0;
  for (const Dataset::Entry& entry : dataset.entries()) {
    if (dataset.Quarantined(entry)) continue;
    study.Expand(entry.values.view(), entry.genes, values);
    estimator.moments().Add(entry.member.batch, values);
    // The solve costs about as much as one more experiment for each regulator.
    const std::size_t whole = used + footprint.regulators;
    if (options.progress)
      options.progress(static_cast<double>(++added) / static_cast<double>(whole));
  }
  if (!estimator.Commit()) throw Error(ErrorCode::kInternal, "the statistics are damaged");

  LiveResult result;
  if (estimator.Solve(1).route == Route::kNone) {
    result.notes.emplace_back("no regulator varies, so there are no edges");
  }
  if (roster.dof() < kWarmUpDof) {
    result.notes.push_back(fmt::format("{} are too few to trust; a live project waits for {} more",
                                       Count(used, "experiment"), kWarmUpDof - roster.dof()));
  }
  result.edges = estimator.Top(count);
  return result;
}

}  // namespace silenced
