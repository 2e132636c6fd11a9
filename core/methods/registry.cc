#include "core/methods/registry.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/data/error.h"
#include "core/data/text.h"
#include "core/methods/associations.h"
#include "core/methods/consensus.h"
#include "core/methods/dependencies.h"
#include "core/methods/forests.h"
#include "core/methods/live.h"
#include "core/silencing/estimator.h"

namespace silenced {

std::span<const Method> Methods() {
  static const std::vector<Method> methods = {
      LiveMethod(),        ConsensusMethod(), PearsonMethod(),      SpearmanMethod(),
      InformationMethod(), ResponseMethod(),  SignificanceMethod(), Genie3Method(),
      BoostingMethod(),    TigressMethod(),   ClrMethod(),          AracneMethod(),
  };
  return methods;
}

const Method& FindMethod(const std::string& name) {
  std::vector<std::string> names;
  for (const Method& method : Methods()) {
    if (method.name == name) return method;
    names.push_back(method.name);
  }
  throw Error(ErrorCode::kNotFound, fmt::format("there is no method {}; use one of: {}",
                                                Quoted(name), Sample(names, names.size())));
}

Inference Infer(const Method& method, const Problem& problem, const RunOptions& options,
                MemoryBudget& budget) {
  const std::size_t used = problem.experiments();
  const std::size_t dof = problem.dof();
  if (used < kLeastExperiments) {
    throw Error(fmt::format("a network needs at least 3 experiments, but the input has {}",
                            Count(used, "usable one")));
  }
  if (dof == 0) {
    throw Error("every experiment is alone in its batch, so no gene varies; merge the batches");
  }
  const std::size_t pairs = problem.study.RegulatorIndices().size() * (problem.genes() - 1);
  const std::size_t count = std::min(options.top.value_or(pairs), pairs);
  CheckExportSize(count, Limits().export_edges);

  BestEdges best(count, problem.study.panel->genes());
  Run run(method, options, budget, best);
  run.NewReservation().Resize(BestEdges::Bytes(count), "this list of edges",
                              "ask for fewer with --top");
  method.infer(problem, run);

  Inference result{best.Take(), run.TakeNotes()};
  if (result.edges.empty() && !run.partial()) {
    result.notes.emplace_back("there are no edges: too few genes vary");
  }
  if (dof < kWarmUpDof) {
    result.notes.push_back(fmt::format("{} are too few to trust; a live project waits for {} more",
                                       Count(used, "experiment"), kWarmUpDof - dof));
  }
  return result;
}

}  // namespace silenced
