#include "core/resampling/reruns.h"

#include <fmt/core.h>

#include "core/data/error.h"
#include "core/data/mix.h"

namespace silenced {

std::vector<Edge> Reruns::Best(const Problem& problem, std::size_t count, std::size_t index,
                               const std::function<void(double)>& progress) {
  RunOptions inner = InnerOptions(index);
  inner.top = count;
  inner.progress = progress;
  std::vector<Edge> edges;
  WhenThereIsRoom([&] {
    BestEdges best(count, problem.study.panel->genes());
    Run run(method_, inner, budget_, best);
    run.NewReservation().Resize(2 * BestEdges::Bytes(count), "this list of edges",
                                "ask for fewer with --top");
    method_.infer(problem, run);
    edges = best.TakeUnordered();
  });
  return edges;
}

void Reruns::Every(const Problem& problem, std::size_t index,
                   const std::function<void(std::span<const Edge>)>& take) {
  const RunOptions inner = InnerOptions(index);
  WhenThereIsRoom([&] {
    BestEdges all(take);
    Run run(method_, inner, budget_, all);
    method_.infer(problem, run);
  });
}

RunOptions Reruns::InnerOptions(std::size_t index) const {
  return {.seed = Mix(Mix(options_.seed) + index + 1),
          .options = options_.options,
          .cancel = options_.cancel};
}

void Reruns::WhenThereIsRoom(const std::function<void()>& infer) {
  try {
    const std::shared_lock beside_others(company_);
    return infer();
  } catch (const Error& error) {
    if (error.code == ErrorCode::kInvalid) {
      throw Error(fmt::format("{} lacks some of the experiments, and {} fails on it: {}", what_,
                              method_.name, error.what()));
    }
    if (error.code != ErrorCode::kTooLarge) throw;
  }
  const std::unique_lock alone(company_);
  infer();
}

}  // namespace silenced
