#include "core/regression/stability.h"

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "core/association/correlation.h"
#include "core/data/parallel.h"
#include "core/data/random.h"
#include "core/regression/halves.h"
#include "core/regression/lars.h"

namespace silenced {
namespace {

// A piece's result lists only the counters that it raises, each as one whole number: the counter's
// index within the block, and below it the area. A target has a counter for each Lars::Entry.
constexpr unsigned kAreaBits = 20;
static_assert(kMostHalvings * kMostLarsSteps < 1U << kAreaBits);

std::size_t PartsOf(std::size_t total, std::size_t size) { return (total + size - 1) / size; }

// A piece is a block of targets in a group of splits. Each block pays for the regulators' square
// again, so blocks are large, and the splits are divided only to get enough pieces.
struct StabilityPlan {
  StabilityPlan(const Standardised& data, std::size_t resamples)
      : genes(data.genes().size()), splits(PartsOf(resamples, 2)) {
    constexpr std::size_t kEnoughPieces = 32;
    constexpr std::size_t kMostCells = std::size_t{1} << 31;
    const std::size_t regulators = data.regulators();
    blocks = PartsOf(genes,
                     std::min(std::max<std::size_t>(4 * regulators, 256), kMostCells / regulators));
    groups = std::min(splits, PartsOf(kEnoughPieces, blocks));
  }

  std::size_t pieces() const { return blocks * groups; }
  std::pair<std::size_t, std::size_t> Targets(std::size_t piece) const {
    return {piece / groups * genes / blocks, (piece / groups + 1) * genes / blocks};
  }
  std::pair<std::size_t, std::size_t> Splits(std::size_t piece) const {
    return {piece % groups * splits / groups, (piece % groups + 1) * splits / groups};
  }

  std::size_t genes;
  std::size_t splits;
  std::size_t blocks;
  std::size_t groups;
};

// The entries of a piece's paths: by target, resample and step.
std::vector<Lars::Entry> TracePiece(const Standardised& data, const PairMatrix& whole,
                                    const StabilityOptions& options, const StabilityPlan& plan,
                                    std::size_t piece, Run& run) {
  constexpr std::size_t kTargetsPerTask = 128;
  const auto targets = plan.Targets(piece);
  const auto [first_split, end_split] = plan.Splits(piece);
  const std::size_t count = targets.second - targets.first;
  const std::size_t per_target = 2 * (end_split - first_split) * options.steps;
  std::vector<Lars::Entry> entries(count * per_target);
  HalfMoments moments(data, whole, targets.first, targets.second);
  std::vector<double> penalties(data.regulators());

  const auto trace = [&](std::size_t resample, PortableRandom& random) {
    for (double& penalty : penalties) {
      penalty = 1 / (options.alpha + (1 - options.alpha) * random.Uniform());
    }
    const std::size_t work = count * penalties.size() * options.steps;
    ParallelFor(PartsOf(count, kTargetsPerTask), work, [&](std::size_t task) {
      Lars lars(moments.gram(), penalties, options.steps);
      const std::size_t end = std::min(count, (task + 1) * kTargetsPerTask);
      for (std::size_t i = task * kTargetsPerTask; i < end; ++i) {
        lars.Trace(moments.Of(targets.first + i), targets.first + i,
                   &entries[i * per_target + resample * options.steps]);
      }
    });
  };
  for (std::size_t split = first_split; split < end_split; ++split) {
    PortableRandom random(run.seed(), DrawnFor::kHalves, split);
    std::vector<std::uint32_t> half =
        random.Permutation(static_cast<std::uint32_t>(data.experiments()));
    half.resize(half.size() / 2);
    std::sort(half.begin(), half.end());
    moments.Measure(half, run);
    trace(2 * (split - first_split), random);
    moments.SwitchToRest();
    trace(2 * (split - first_split) + 1, random);
  }
  return entries;
}

std::vector<double> SumAreas(std::span<const Lars::Entry> entries, std::size_t targets,
                             std::size_t regulators, std::size_t steps) {
  const std::size_t per_target = entries.size() / targets;
  std::vector<double> result;
  std::vector<std::size_t> areas(2 * regulators);
  for (std::size_t target = 0; target < targets; ++target) {
    const auto own = entries.subspan(target * per_target, per_target);
    for (std::size_t path = 0; path < per_target; path += steps) {
      for (std::size_t step = 0; step < steps && own[path + step] != Lars::kNoEntry; ++step) {
        areas[own[path + step]] += steps - step;
      }
    }
    for (const Lars::Entry entry : own) {
      if (entry == Lars::kNoEntry || areas[entry] == 0) continue;
      const std::size_t counter = target * areas.size() + entry;
      result.push_back(static_cast<double>(counter << kAreaBits | std::exchange(areas[entry], 0)));
    }
  }
  return result;
}

std::size_t PieceBytes(const Standardised& data, const StabilityPlan& plan, std::size_t steps) {
  const std::size_t block = PartsOf(plan.genes, plan.blocks);
  const std::size_t per_target = 2 * PartsOf(plan.splits, plan.groups) * steps;
  // The result may hold twice its size while it grows.
  return HalfMoments::Bytes(data, block) + block * per_target * sizeof(Lars::Entry) +
         2 * block * std::min(per_target, 2 * data.regulators()) * sizeof(double);
}

}  // namespace

PairMatrix SelectStably(const Standardised& data, const StabilityOptions& options, Run& run,
                        double share) {
  // Above this, threads share one piece, so that memory does not grow with their number.
  constexpr std::size_t kLargePieceBytes = std::size_t{64} << 20;
  const std::size_t regulators = data.regulators();
  if (regulators == 0) return {data.genes(), 0, run};
  const StabilityPlan plan(data, options.resamples);
  const std::size_t piece_bytes = PieceBytes(data, plan, options.steps);
  const bool parallel = piece_bytes <= kLargePieceBytes;
  const std::size_t counters = 2 * plan.genes * regulators;
  Reservation working(run.budget());
  working.Resize(counters * sizeof(std::uint32_t) +
                     piece_bytes * (parallel ? std::min(ThreadCount(), plan.pieces()) : 1),
                 "stability selection",
                 "use a shorter regulator list (--regulators), or fewer genes");

  const double first_share = share / static_cast<double>(plan.splits + 1);
  PairMatrix matrix = Correlate(data, run, first_share);
  // Whole numbers, so that the order of the pieces does not matter.
  std::vector<std::uint32_t> areas(counters);
  const auto compute = [&](std::size_t piece) {
    const auto [first, end] = plan.Targets(piece);
    return SumAreas(TracePiece(data, matrix, options, plan, piece, run), end - first, regulators,
                    options.steps);
  };
  const auto use = [&](std::size_t piece, std::span<const double> result) {
    const std::size_t offset = 2 * plan.Targets(piece).first * regulators;
    for (const double number : result) {
      const auto packed = static_cast<std::uint64_t>(number);
      areas.at(offset + (packed >> kAreaBits)) +=
          static_cast<std::uint32_t>(packed % (1U << kAreaBits));
    }
  };
  run.ForEachPiece({plan.pieces(), share - first_share, compute, use, parallel});

  const auto most = static_cast<double>(2 * plan.splits * options.steps);
  const std::span<double> cells = matrix.cells();
  for (std::size_t cell = 0; cell < cells.size(); ++cell) {
    const double positive = areas[2 * cell];
    const double negative = areas[2 * cell + 1];
    cells[cell] = (positive + negative) / (negative > positive ? -most : most);
  }
  return matrix;
}

}  // namespace silenced
