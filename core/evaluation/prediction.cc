#include "core/evaluation/prediction.h"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "core/data/error.h"
#include "core/data/parallel.h"
#include "core/data/text.h"
#include "core/evaluation/fold.h"
#include "core/resampling/reruns.h"

namespace silenced {
namespace {

// A target's best regulators predict it.
constexpr std::size_t kMostPredictors = 20;

// What a fold's piece holds for each gene.
enum FoldSum : std::uint8_t { kPredictors, kMeanError, kNetworkError, kRandomError, kFoldSums };

std::vector<std::uint32_t> DrawRegulators(std::span<const std::uint32_t> pool, std::size_t count,
                                          std::uint32_t target, PortableRandom random) {
  std::vector<std::uint32_t> drawn;
  while (drawn.size() < count) {
    const std::uint32_t gene = pool[random.Below(pool.size())];
    if (gene != target && std::count(drawn.begin(), drawn.end(), gene) == 0) drawn.push_back(gene);
  }
  return drawn;
}

std::vector<double> ScoreFold(const Fold& fold, std::vector<Edge> edges, const Study& study,
                              std::uint64_t seed, std::size_t index) {
  const std::size_t genes = study.panel->size();
  std::sort(edges.begin(), edges.end(), BetterEdge{study.panel->genes()});
  std::vector<std::vector<std::uint32_t>> chosen(genes);
  for (const Edge& edge : edges) {
    if (chosen[edge.target].size() < kMostPredictors && fold.Varies(edge.regulator)) {
      chosen[edge.target].push_back(edge.regulator);
    }
  }
  std::vector<std::uint32_t> pool = study.RegulatorIndices();
  std::erase_if(pool, [&](std::uint32_t gene) { return !fold.Varies(gene); });

  std::vector<double> sums(genes * kFoldSums);
  ParallelFor(genes, 8 * edges.size() * fold.training().size(), [&](std::size_t gene) {
    if (!fold.Varies(gene)) return;
    const auto target = static_cast<std::uint32_t>(gene);
    const PortableRandom random(seed, DrawnFor::kBaseline, index * genes + gene);
    double* own = &sums[gene * kFoldSums];
    own[kPredictors] = static_cast<double>(chosen[gene].size());
    own[kMeanError] = fold.SquaredError(target, {});
    own[kNetworkError] = fold.SquaredError(target, chosen[gene]);
    own[kRandomError] =
        fold.SquaredError(target, DrawRegulators(pool, chosen[gene].size(), target, random));
  });
  return sums;
}

Inference TabulateFolds(std::span<const std::vector<double>> folds,
                        std::span<const std::string> genes) {
  struct Row {
    const std::string* target;
    double regulators;
    double r2;
    double random_r2;
  };
  std::vector<Row> rows;
  for (std::size_t gene = 0; gene < genes.size(); ++gene) {
    const auto total = [&](FoldSum kind) {
      double sum = 0;
      for (const std::vector<double>& fold : folds) sum += fold[gene * kFoldSums + kind];
      return sum;
    };
    if (total(kMeanError) == 0) continue;
    rows.push_back({&genes[gene], total(kPredictors) / static_cast<double>(folds.size()),
                    1 - total(kNetworkError) / total(kMeanError),
                    1 - total(kRandomError) / total(kMeanError)});
  }
  std::sort(rows.begin(), rows.end(), [](const Row& a, const Row& b) {
    return std::tie(b.r2, *a.target) < std::tie(a.r2, *b.target);
  });

  Inference result{.table = {{"target"}, {"regulators"}, {"r2"}, {"random_r2"}}};
  std::size_t regulated = 0;
  std::size_t better = 0;
  double r2 = 0;
  double random_r2 = 0;
  for (const Row& row : rows) {
    result.table[0].texts.push_back(*row.target);
    result.table[1].numbers.push_back(row.regulators);
    result.table[2].numbers.push_back(row.r2);
    result.table[3].numbers.push_back(row.random_r2);
    regulated += row.regulators > 0 ? 1 : 0;
    // The same regulators in another order differ by rounding.
    better += row.r2 > row.random_r2 + 1e-9 ? 1 : 0;
    r2 += row.r2;
    random_r2 += row.random_r2;
  }
  result.notes.push_back(
      regulated == 0
          ? "no fold has an edge: too few genes vary"
          : fmt::format("{} of {} have regulators; their mean held-out r2 is {:.3f}, against "
                        "{:.3f} with as many random regulators, and {} are predicted better",
                        regulated, Count(rows.size(), "gene"), r2 / static_cast<double>(regulated),
                        random_r2 / static_cast<double>(regulated), better));
  return result;
}

}  // namespace

Inference PredictHeldOut(const Method& method, const Problem& problem, const RunOptions& options,
                         std::size_t folds, MemoryBudget& budget) {
  const Design design(problem);
  if (folds > design.units()) {
    throw Error(fmt::format("{} are too many: these experiments and batches fill at most {}",
                            Count(folds, "fold"), design.units()));
  }
  const std::size_t pairs = problem.study.RegulatorIndices().size() * (problem.genes() - 1);
  const std::size_t top = std::min(options.top.value_or(pairs), pairs);
  CheckExportSize(top, Limits().export_edges);

  // Folds are few and long, so each reports its own progress between the outer run's steps.
  double done = 0;
  const auto report = [&](double share) {
    if (options.progress) options.progress(std::min(share, 1.0));
  };
  RunOptions outer = options;
  outer.progress = [&](double share) { report(done = share); };
  Reruns reruns(method, outer, budget, "a fold's training set");
  Run& run = reruns.outer();
  run.Reserve(2 * Expression::Bytes(problem) + top * sizeof(Edge) +
                  folds * problem.genes() * kFoldSums * sizeof(double),
              "predicting held-out experiments");

  const Expression values(problem);
  const std::vector<std::uint32_t> fold_of = design.Deal(folds, {options.seed, DrawnFor::kFolds});
  const auto compute = [&](std::size_t index) {
    const Fold fold(values, problem.genes(), design, fold_of, index);
    const Problem training = values.Select(fold.training());
    if (training.dof() < 2) {
      throw Error(fmt::format("a fold leaves only {} in {} to infer from, which is too few",
                              Count(training.experiments(), "experiment"),
                              Count(training.experiments() - training.dof(), "batch", "batches")));
    }
    const auto progress = [&](double share) { report(done + share / static_cast<double>(folds)); };
    return ScoreFold(fold, reruns.Best(training, top, index, progress), problem.study, options.seed,
                     index);
  };
  std::vector<std::vector<double>> sums(folds);
  const auto use = [&](std::size_t index, std::span<const double> own) {
    sums[index].assign(own.begin(), own.end());
  };
  run.ForEachPiece({.count = folds, .share = 1, .compute = compute, .use = use, .parallel = false});
  return run.partial() ? Inference() : TabulateFolds(sums, problem.study.panel->genes());
}

}  // namespace silenced
