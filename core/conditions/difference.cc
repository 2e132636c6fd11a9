#include "core/conditions/difference.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <numeric>

#include "core/conditions/condition.h"
#include "core/conditions/splits.h"
#include "core/conditions/tails.h"
#include "core/data/parallel.h"
#include "core/data/text.h"
#include "core/resampling/reruns.h"
#include "core/silencing/estimator.h"

namespace silenced {
namespace {

// The splits that set each pair's mean and variance. They take no part in the test, so the real
// split and the permuted ones are standardised alike.
constexpr std::size_t kReferenceSplits = 20;
// The variance that a pair's regulator and target suggest counts as this many more splits, and is
// at least this share of the mean variance.
constexpr double kPriorSplits = 20;
constexpr double kLeastPrior = 0.1;
constexpr double kUsualRate = 0.05;

// One number for every pair, target by target.
class PairTable {
 public:
  explicit PairTable(const Study& study)
      : regulators_(study.RegulatorIndices()), rows_(study.panel->size()) {
    for (std::size_t row = 0; row < regulators_.size(); ++row) rows_[regulators_[row]] = row;
  }

  std::size_t size() const { return regulators_.size() * rows_.size(); }
  std::size_t genes() const { return rows_.size(); }
  const std::vector<std::uint32_t>& regulators() const { return regulators_; }
  std::size_t Place(const Edge& edge) const {
    return edge.target * regulators_.size() + rows_[edge.regulator];
  }

 private:
  std::vector<std::uint32_t> regulators_;
  std::vector<std::size_t> rows_;
};

// What a pair's difference is in permuted splits.
class NullScale {
 public:
  explicit NullScale(std::size_t pairs) : means_(pairs), scales_(pairs) {}

  void Add(std::span<const double> differences) {
    const double share = 1 / ++count_;
    for (std::size_t i = 0; i < means_.size(); ++i) {
      const double step = differences[i] - means_[i];
      means_[i] += share * step;
      scales_[i] += step * (differences[i] - means_[i]);
    }
  }

  // Turns the sums of squares into inverse deviations, and NaN for pairs that are not tested.
  void Finish(const PairTable& table, const Splits& splits) {
    const std::vector<std::uint32_t>& regulators = table.regulators();
    std::vector<double> by_row(regulators.size());
    std::vector<double> by_target(table.genes());
    std::vector<char> varies(table.genes());
    for (std::size_t gene = 0; gene < varies.size(); ++gene) {
      varies[gene] = splits.VariesInBoth(gene) ? 1 : 0;
    }
    const auto for_each_pair = [&](const auto& visit) {
      for (std::size_t target = 0, i = 0; target < table.genes(); ++target) {
        for (std::size_t row = 0; row < regulators.size(); ++row, ++i) {
          const std::uint32_t gene = regulators[row];
          visit(row, target, gene != target && varies[gene] != 0 && varies[target] != 0,
                scales_[i]);
        }
      }
    };
    double pairs = 0;
    for_each_pair([&](std::size_t row, std::size_t target, bool tested, double squares) {
      if (!tested) return;
      by_row[row] += squares;
      by_target[target] += squares;
      ++pairs;
    });
    const double total = std::accumulate(by_row.begin(), by_row.end(), 0.0);
    const double dof = count_ - 1;
    for_each_pair([&](std::size_t row, std::size_t target, bool tested, double& cell) {
      const double prior =
          std::max(by_row[row] * by_target[target] / total, kLeastPrior * total / pairs) / dof;
      cell = tested && total > 0 ? std::sqrt((dof + kPriorSplits) / (cell + kPriorSplits * prior))
                                 : kMissing;
    });
  }

  double mean(std::size_t pair) const { return means_[pair]; }
  void Standardise(std::span<double> differences) const {
    for (std::size_t i = 0; i < means_.size(); ++i) {
      differences[i] = std::abs(differences[i] - means_[i]) * scales_[i];
    }
  }

 private:
  double count_ = 0;
  std::vector<double> means_;
  std::vector<double> scales_;
};

// Runs the method on both sides of splits.
class Comparison {
 public:
  Comparison(Reruns& reruns, const PairTable& table, const Splits& splits)
      : reruns_(reruns), table_(table), splits_(splits) {}

  std::vector<double> Differences(std::size_t split) const {
    const std::array<Problem, 2> sides = splits_.Split(split);
    std::vector<double> differences(table_.size());
    AddWeights(sides[0], 2 * split, 1, differences);
    AddWeights(sides[1], 2 * split + 1, -1, differences);
    return differences;
  }

  std::array<std::vector<double>, 2> ConditionWeights() const {
    const std::array<Problem, 2> sides = splits_.Conditions();
    std::array<std::vector<double>, 2> weights;
    ParallelTasks(2, [&](std::size_t side) {
      weights[side].resize(table_.size());
      AddWeights(sides[side], side, 1, weights[side]);
    });
    return weights;
  }

  // Advances the run by `step` for each split.
  NullScale Calibrate(double step) const {
    NullScale scale(table_.size());
    for (std::size_t done = 0; done < kReferenceSplits;) {
      std::vector<std::vector<double>> round(std::min(ThreadCount(), kReferenceSplits - done));
      ParallelTasks(round.size(), [&](std::size_t i) { round[i] = Differences(1 + done + i); });
      for (const std::vector<double>& differences : round) scale.Add(differences);
      done += round.size();
      reruns_.outer().Advance(step * static_cast<double>(round.size()));
    }
    scale.Finish(table_, splits_);
    return scale;
  }

 private:
  void AddWeights(const Problem& side, std::size_t index, double sign,
                  std::span<double> sums) const {
    reruns_.Every(side, index, [&](std::span<const Edge> edges) {
      for (const Edge& edge : edges) sums[table_.Place(edge)] += sign * edge.weight;
    });
  }

  Reruns& reruns_;
  const PairTable& table_;
  const Splits& splits_;
};

std::vector<Edge> LargestDifferences(const PairTable& table, std::span<const double> statistics,
                                     std::size_t count, std::span<const std::string> genes) {
  BestEdges best(count, genes);
  std::vector<Edge> found;
  for (std::uint32_t target = 0; target < table.genes(); ++target) {
    const double least = best.least();
    found.clear();
    for (const std::uint32_t regulator : table.regulators()) {
      const double score = statistics[table.Place({regulator, target})];
      if (score >= least) found.push_back({regulator, target, score});
    }
    best.Offer(found);
  }
  return best.Take();
}

// The rows of `tag`, then those of `versus`, and how many the first are.
std::pair<ExperimentRows, std::size_t> RowsOfBoth(const Problem& problem,
                                                  const DifferenceOptions& difference) {
  ExperimentRows rows = RowsWithTag(problem, difference.tag);
  const ExperimentRows others = RowsWithTag(problem, difference.versus);
  ExperimentRows common;
  std::ranges::set_intersection(rows, others, std::back_inserter(common));
  if (!common.empty()) {
    throw Error(fmt::format("{} and {} share {}; compare tags that exclude each other",
                            Quoted(difference.tag), Quoted(difference.versus),
                            Count(common.size(), "experiment")));
  }
  const std::size_t first_count = rows.size();
  rows.insert(rows.end(), others.begin(), others.end());
  return {std::move(rows), first_count};
}

std::vector<std::string> DescribeDifference(const DifferenceOptions& difference,
                                            const Splits& splits, const Tails& tails) {
  std::vector<std::string> notes = splits.notes();
  const std::array<Problem, 2> sides = splits.Conditions();
  if (std::min(sides[0].dof(), sides[1].dof()) < kWarmUpDof) {
    notes.emplace_back("a condition has so few experiments that only a vast difference can show");
  }
  std::size_t flat = 0;
  for (std::size_t gene = 0; gene < sides[0].genes(); ++gene) {
    flat += splits.VariesInBoth(gene) ? 0 : 1;
  }
  if (flat > 0) {
    notes.push_back("not tested, for not varying in both conditions: " + Count(flat, "gene"));
  }
  const double rate = difference.fdr.value_or(kUsualRate);
  notes.push_back(fmt::format(
      "{} ({}) against {} ({}): at a false discovery rate of {}, {} of {} differ; P = {:.2g} for "
      "no difference at all, from {}",
      difference.tag, Count(sides[0].experiments(), "experiment"), difference.versus,
      fmt::group_digits(sides[1].experiments()), rate, fmt::group_digits(tails.Discoveries(rate)),
      Count(tails.tested(), "pair"), tails.overall(),
      Count(difference.permutations, "permutation")));
  return notes;
}

}  // namespace

Inference InferDifference(const Method& method, const Problem& problem, const RunOptions& options,
                          const DifferenceOptions& difference, MemoryBudget& budget) {
  const auto [rows, first_count] = RowsOfBoth(problem, difference);
  const Problem both = Restricted(problem, rows);
  const PairTable table(problem.study);
  std::size_t count = std::min(options.top.value_or(table.size()), table.size());
  if (!difference.fdr) CheckExportSize(count, Limits().export_edges);

  Reruns reruns(method, options, budget, "a condition");
  Run& run = reruns.outer();
  // The null's two tables, and one for each thread or three for the real split.
  run.Reserve((2 + std::max<std::size_t>(ThreadCount(), 3)) * table.size() * sizeof(double) +
                  Expression::Bytes(both),
              "this comparison");
  const Splits splits(both, first_count, options.seed);
  const Comparison comparison(reruns, table, splits);
  const double step = 1 / static_cast<double>(kReferenceSplits + difference.permutations + 2);
  const NullScale scale = comparison.Calibrate(step);

  Tails tails;
  const auto compute = [&](std::size_t index) {
    std::vector<double> statistics = comparison.Differences(1 + kReferenceSplits + index);
    scale.Standardise(statistics);
    return TallyStatistics(statistics);
  };
  run.ForEachPiece(
      {.count = difference.permutations,
       .share = step * static_cast<double>(difference.permutations),
       .compute = compute,
       .use = [&](std::size_t, std::span<const double> tally) { tails.AddPermuted(tally); }});
  if (run.partial()) return {};

  const auto [with_tag, with_versus] = comparison.ConditionWeights();
  std::vector<double> statistics = comparison.Differences(0);
  scale.Standardise(statistics);
  tails.SetReal(TallyStatistics(statistics));
  if (difference.fdr) count = std::min(count, tails.Discoveries(*difference.fdr));
  CheckExportSize(count, Limits().export_edges);
  run.NewReservation().Resize(2 * BestEdges::Bytes(count), "this list of edges",
                              "ask for fewer with --top");

  Inference result{LargestDifferences(table, statistics, count, problem.study.panel->genes()),
                   DescribeDifference(difference, splits, tails),
                   {{"weight_tag"}, {"weight_versus"}, {"expected"}, {"p"}, {"fdr"}}};
  for (Edge& edge : result.edges) {
    const std::size_t pair = table.Place(edge);
    edge.weight = with_tag[pair] - with_versus[pair];
    const std::array numbers{with_tag[pair], with_versus[pair], scale.mean(pair),
                             tails.P(edge.score), tails.Rate(edge.score)};
    for (std::size_t i = 0; i < numbers.size(); ++i)
      result.columns[i].numbers.push_back(numbers[i]);
  }
  run.Advance(2 * step);
  return result;
}

}  // namespace silenced
