#include "core/methods/live.h"

#include <unordered_set>

#include "core/data/error.h"

namespace silenced {

std::unique_ptr<Estimator> SolveLive(const Problem& problem, Run& run, double share) {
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
  const double step = share / static_cast<double>(problem.experiments() + footprint.regulators);
  const std::vector<std::uint32_t> batches = problem.Batches();
  auto estimator = std::make_unique<Estimator>(problem.study);
  std::vector<double> values(problem.genes());
  for (std::size_t i = 0; i < problem.experiments(); ++i) {
    problem.read(i, values);
    estimator->moments().Add(batches[i], values, doses[i]);
    run.Advance(step);
  }
  if (!estimator->Commit()) throw Error(ErrorCode::kInternal, "the statistics are damaged");
  estimator->Solve(1);
  run.Advance(step * static_cast<double>(footprint.regulators));
  return estimator;
}

Method LiveMethod() {
  return {"live",
          "Ridge-regularised silencing of the correlations, with any labelled perturbations",
          {},
          [](const Problem& problem, Run& run) {
            if (!run.partial()) SolveLive(problem, run, 1)->Offer(run.edges());
          }};
}

}  // namespace silenced
