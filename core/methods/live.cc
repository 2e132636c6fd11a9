#include "core/methods/live.h"

#include <unordered_set>

#include "core/data/error.h"
#include "core/silencing/estimator.h"

namespace silenced {
namespace {

void InferLive(const Problem& problem, Run& run) {
  std::vector<std::vector<Dose>> doses;
  std::unordered_set<std::uint32_t> perturbed;
  for (const Labels& labels : problem.labels) {
    for (const Dose& dose : doses.emplace_back(DosesOf(labels, *problem.study.panel))) {
      perturbed.insert(dose.gene);
    }
  }
  const Footprint footprint{problem.study.RegulatorIndices().size(), problem.genes(),
                            problem.experiments(), problem.groups, perturbed.size()};
  footprint.Reserve(run.NewReservation(), 0);

  // The solve costs about as much as one more experiment for each regulator.
  const double step = 1 / static_cast<double>(problem.experiments() + footprint.regulators);
  const std::vector<std::uint32_t> batches = problem.Batches();
  Estimator estimator(problem.study);
  std::vector<double> values(problem.genes());
  for (std::size_t i = 0; i < problem.experiments(); ++i) {
    problem.read(i, values);
    estimator.moments().Add(batches[i], values, doses[i]);
    run.Advance(step);
  }
  if (!estimator.Commit()) throw Error(ErrorCode::kInternal, "the statistics are damaged");
  estimator.Solve(1);
  estimator.Offer(run.edges());
  run.Advance(step * static_cast<double>(footprint.regulators));
}

}  // namespace

Method LiveMethod() {
  return {"live",
          "Ridge-regularised silencing of the correlations, with any labelled perturbations",
          {},
          InferLive};
}

}  // namespace silenced
