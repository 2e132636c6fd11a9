#include "core/resampling/confidence.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/data/parallel.h"
#include "core/data/text.h"
#include "core/resampling/reruns.h"
#include "core/resampling/tables.h"
#include "core/resampling/tallies.h"

namespace silenced {
namespace {

TallyShape ShapeOfTallies(const Problem& problem, std::optional<std::size_t> top,
                          const ConfidenceOptions& confidence) {
  constexpr std::size_t kLeastDepth = 100'000;
  constexpr std::size_t kDepthPerGene = 20;
  constexpr std::size_t kPerShuffle = 10;
  const std::size_t per_shuffle = std::min(confidence.resamples, kPerShuffle);
  const std::size_t genes = problem.genes();
  const std::size_t pairs = problem.study.RegulatorIndices().size() * (genes - 1);
  const std::size_t asked = std::min(pairs, top.value_or(confidence.fdr ? 0 : pairs));
  const std::size_t depth =
      std::min(pairs, std::max({kLeastDepth, kDepthPerGene * genes, 2 * asked}));
  return {.resamples = confidence.resamples,
          .shuffles = 2 * confidence.resamples / per_shuffle,
          .resamples_per_shuffle = per_shuffle,
          .pairs = pairs,
          .depth = depth,
          // Among most of the pairs, every edge would be frequent.
          .counted = std::min({top.value_or(depth), depth, std::max(pairs / 10, genes)})};
}

// Gives the nth most frequent edge the frequency of the nth most frequent in shuffled data.
std::vector<double> MatchByFrequency(std::span<const double> frequencies,
                                     std::span<const double> ranked) {
  std::vector<std::size_t> order(frequencies.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](std::size_t a, std::size_t b) { return frequencies[a] > frequencies[b]; });
  std::vector<double> matched(order.size());
  for (std::size_t rank = 0; rank < order.size(); ++rank) matched[order[rank]] = ranked[rank];
  return matched;
}

std::string DescribeResamples(const Design& design, const TallyShape& shape) {
  std::string how;
  if (design.whole_batches() > 0) {
    how = fmt::format(" ({} drawn whole)", Count(design.whole_batches(), "batch", "batches"));
  } else if (design.batches().size() > 1) {
    how = fmt::format(" (within each of {})", Count(design.batches().size(), "batch", "batches"));
  }
  return fmt::format(
      "frequency is the share of {}{} that have the edge among their best {}; {} set the rates",
      Count(shape.resamples, "resample"), how, fmt::group_digits(shape.counted),
      Count(shape.shuffles, "shuffle"));
}

// Keeps the edges that the options ask for, and says where the list was cut.
void CutByRate(Inference& result, std::optional<std::size_t> top, std::optional<double> fdr,
               const TallyShape& shape) {
  const std::vector<double>& rates = result.columns.back().numbers;
  std::vector<std::size_t> kept;
  for (std::size_t i = 0; i < rates.size(); ++i) {
    if (rates[i] <= fdr.value_or(1)) kept.push_back(i);
  }
  const std::size_t passed = kept.size();
  kept.resize(std::min(passed, top.value_or(passed)));

  if (fdr && !rates.empty()) {
    std::string note;
    if (kept.empty()) {
      note = fmt::format("no edge has a false discovery rate of at most {}; the lowest is {:.2g}",
                         *fdr, *std::min_element(rates.begin(), rates.end()));
    } else {
      note = fmt::format("a false discovery rate of {} keeps {} of the best {}", *fdr,
                         fmt::group_digits(passed), Count(rates.size(), "edge"));
      if (kept.size() < passed) note += fmt::format(", but --top cut first, at {}", kept.size());
      note += fmt::format("; the last one listed has rank {} and score {:.4g}",
                          fmt::group_digits(kept.back() + 1), result.edges[kept.back()].score);
    }
    result.notes.push_back(std::move(note));
    if (passed > 0 && kept.size() == passed && kept.back() > shape.depth / 2 &&
        shape.depth < shape.pairs) {
      result.notes.push_back(fmt::format(
          "edges further down may pass too; --top {} rates twice as many", shape.depth));
    }
  }

  const auto keep = [&](auto& values) {
    for (std::size_t i = 0; i < kept.size(); ++i) values[i] = values[kept[i]];
    values.resize(kept.size());
  };
  keep(result.edges);
  for (Column& column : result.columns) keep(column.numbers);
}

}  // namespace

Inference InferWithConfidence(const Method& method, const Problem& problem,
                              const RunOptions& options, const ConfidenceOptions& confidence,
                              MemoryBudget& budget) {
  const TallyShape shape = ShapeOfTallies(problem, options.top, confidence);
  const std::size_t count = shape.resamples + shape.shuffles * shape.resamples_per_shuffle;
  const double step = 1 / static_cast<double>(count + 1);
  Reruns reruns(method, options, budget, "a resample");
  Run& run = reruns.outer();
  // A shard's pieces are far apart, so each of its threads may hold another table.
  const std::size_t spread = run.partial() ? 1 : shape.resamples_per_shuffle;
  const std::size_t open = std::min(shape.shuffles + 1, 3 + ThreadCount() / spread);
  const Design design(problem);
  run.NewReservation().Resize(RealTally::Bytes(shape) + ShuffledTally::Bytes(shape, open),
                              "this bootstrap", "ask for fewer resamples, or fewer edges (--top)");

  BootstrapTables tables(problem, design, open, run);

  RunOptions first = options;
  first.top = shape.depth;
  first.progress = [&run, step, done = 0.0](double share) mutable {
    run.Advance(step * (share - std::exchange(done, share)));
  };
  Inference result = Infer(method, problem, first, budget);

  RealTally real_tally(result.edges, problem.genes(), shape);
  ShuffledTally shuffled_tally(shape);
  // All resamples of one shuffle share its chance correlations, as the real ones share the data's.
  const auto table_of = [&](std::size_t index) {
    return index < shape.resamples ? 0
                                   : 1 + (index - shape.resamples) / shape.resamples_per_shuffle;
  };
  const auto compute = [&](std::size_t index) {
    const auto table = tables.Get(table_of(index));
    // One thread makes the next table early, so that the others need not wait for it.
    const std::size_t ahead = index + shape.resamples_per_shuffle / 2;
    if (!run.partial() && ahead < count && table_of(ahead) != table_of(ahead - 1)) {
      tables.Get(table_of(ahead));
    }
    const ExperimentRows rows = design.Resample({options.seed, DrawnFor::kResample, index});
    std::vector<Edge> edges = reruns.Best(table->values->Select(rows), shape.depth, index);
    const auto last =
        edges.begin() + static_cast<std::ptrdiff_t>(std::min(shape.counted, edges.size()));
    std::nth_element(edges.begin(), last, edges.end(), BetterEdge{problem.study.panel->genes()});
    table->correlations->Amplify(edges, rows);
    return PackNetwork(edges, problem.genes());
  };
  const auto use = [&](std::size_t index, std::span<const double> network) {
    if (index < shape.resamples) return real_tally.Add(index, network);
    shuffled_tally.Add(table_of(index) - 1, network);
  };
  run.ForEachPiece({.count = count, .share = 1 - step, .compute = compute, .use = use});
  if (run.partial()) return {};

  const std::vector<double> frequencies = real_tally.Frequencies();
  result.columns = {{"frequency", frequencies},
                    {"shuffled_frequency",
                     MatchByFrequency(frequencies, shuffled_tally.Frequencies(frequencies.size()))},
                    {"fdr", shuffled_tally.Rates(real_tally.Levels())}};
  result.notes.push_back(DescribeResamples(design, shape));
  CutByRate(result, options.top, confidence.fdr, shape);
  return result;
}

}  // namespace silenced
