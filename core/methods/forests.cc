#include "core/methods/forests.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/data/error.h"
#include "core/data/fingerprint.h"
#include "core/data/mix.h"
#include "core/data/parallel.h"

namespace silenced {
namespace {

using FitEnsemble = std::function<std::vector<double>(const Regression&)>;

void FitEachTarget(const Problem& problem, const Standardised& data, const FitEnsemble& fit,
                   Run& run, double share, const UseImportances& use) {
  const std::size_t rows = data.experiments();
  const std::size_t count = data.regulators();
  if (rows > Predictors::kMostRows) {
    throw Error(ErrorCode::kTooLarge, fmt::format("trees take at most {} experiments, not {}",
                                                  Predictors::kMostRows, rows));
  }
  Reservation memory(run.budget());
  memory.Resize(Predictors::Bytes(count, rows) + ThreadCount() * EnsembleBytes(count, rows),
                "growing the trees",
                "use a shorter regulator list (--regulators), or fewer threads");
  std::vector<const double*> columns(count);
  for (std::size_t i = 0; i < count; ++i) columns[i] = data.Column(i).data();
  const Predictors predictors(std::move(columns), rows);

  // Names, not places in the file, settle what is drawn.
  const auto name = [&](std::size_t column) -> const std::string& {
    return problem.study.panel->genes()[data.genes()[column]];
  };
  std::vector<std::uint32_t> by_name(count);
  std::iota(by_name.begin(), by_name.end(), 0);
  std::ranges::sort(by_name, {}, name);

  const auto compute = [&](std::size_t target) {
    Regression regression{predictors, by_name, data.Column(target),
                          Mix(run.seed()) + HashBytes(name(target)), [&] { run.Advance(0); }};
    std::erase(regression.usable, target);
    return regression.usable.empty() ? std::vector<double>(count) : fit(regression);
  };
  run.ForEachPiece({data.genes().size(), share, compute, use});
}

UseImportances OfferImportances(const Standardised& data, Run& run) {
  return [&](std::size_t target, std::span<const double> weights) {
    std::vector<double> scores(weights.size());
    std::ranges::transform(weights, scores.begin(), [](double weight) { return std::abs(weight); });
    run.OfferTarget(data.genes()[target], std::span(data.genes()).first(data.regulators()), scores,
                    weights);
  };
}

void InferByForests(const Problem& problem, Run& run) {
  const Standardised data(problem, run);
  const ForestSettings settings{.trees = run.Whole("trees"),
                                .extra = run.Choice("forest") == "extra",
                                .all_candidates = run.Choice("k") == "all"};
  ForestImportances(problem, data, settings, run, 1, OfferImportances(data, run));
}

void InferByBoosting(const Problem& problem, Run& run) {
  const Standardised data(problem, run);
  const BoostingSettings settings{.trees = run.Whole("trees"), .rate = run.Number("rate")};
  BoostingImportances(problem, data, settings, run, 1, OfferImportances(data, run));
}

}  // namespace

void ForestImportances(const Problem& problem, const Standardised& data,
                       const ForestSettings& settings, Run& run, double share,
                       const UseImportances& use) {
  const auto fit = [&](const Regression& regression) { return FitForest(regression, settings); };
  FitEachTarget(problem, data, fit, run, share, use);
}

void BoostingImportances(const Problem& problem, const Standardised& data,
                         const BoostingSettings& settings, Run& run, double share,
                         const UseImportances& use) {
  const auto fit = [&](const Regression& regression) { return FitBoosting(regression, settings); };
  FitEachTarget(problem, data, fit, run, share, use);
}

Method Genie3Method() {
  return {"genie3",
          "GENIE3: each regulator's importance in a forest that predicts the target",
          {{"trees", "1000", "Trees for each target", {}, 1, 1e6},
           {"forest", "random", "A random forest, or Extra-Trees", {"random", "extra"}},
           {"k", "sqrt", "How many of the regulators a node tries", {"sqrt", "all"}}},
          InferByForests};
}

Method BoostingMethod() {
  return {
      "boosting",
      "Importance in boosted trees that stop early, as in GRNBoost2",
      {{"trees", "5000", "The most trees for each target", {}, 1, 1e6},
       {"rate", "0.01", "The share of each tree's prediction that is kept", {}, 0.001, 1, false}},
      InferByBoosting};
}

}  // namespace silenced
