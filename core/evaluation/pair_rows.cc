#include "core/evaluation/pair_rows.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/data/parallel.h"

namespace silenced {
namespace {

// Until repeats are merged, marks a target whose edge was listed the other way round.
constexpr std::uint32_t kReversedPair = std::uint32_t{1} << 31;

}  // namespace

PairRows::PairRows(std::span<const Edge> edges, std::size_t genes, bool undirected)
    : starts_(genes + 1), ends_(genes) {
  Group(edges, undirected);
  MergeRepeats();
}

// A counting sort.
void PairRows::Group(std::span<const Edge> edges, bool undirected) {
  const auto each_entry = [&](auto take) {
    ParallelFor(kParts, 4 * edges.size(), [&](std::size_t part) {
      const std::size_t end = edges.size() * (part + 1) / kParts;
      for (std::size_t i = edges.size() * part / kParts; i < end; ++i) {
        const Edge& edge = edges[i];
        if (std::isnan(edge.score)) continue;
        take(part, edge.regulator, edge.target, edge.score);
        if (undirected) take(part, edge.target, edge.regulator | kReversedPair, edge.score);
      }
    });
  };
  std::vector<std::vector<std::size_t>> next(kParts, std::vector<std::size_t>(genes()));
  each_entry([&](std::size_t part, std::size_t row, std::uint32_t, double) { ++next[part][row]; });
  std::size_t total = 0;
  for (std::size_t row = 0; row < genes(); ++row) {
    for (auto& part : next) total += std::exchange(part[row], total);
    starts_[row + 1] = total;
  }
  targets_ = std::make_unique_for_overwrite<std::uint32_t[]>(total + 1);
  scores_ = std::make_unique_for_overwrite<double[]>(total + 1);
  each_entry([&](std::size_t part, std::size_t row, std::uint32_t target, double score) {
    const std::size_t at = next[part][row]++;
    targets_[at] = target;
    scores_[at] = score;
  });
}

void PairRows::MergeRepeats() {
  struct Seen {
    std::size_t at = 0;
    bool any = false;
    bool forward = false;
  };
  std::array<std::size_t, kParts> repeats{};
  ParallelFor(kParts, 4 * starts_.back(), [&](std::size_t part) {
    std::vector<Seen> seen(genes());
    for (std::size_t row = part; row < genes(); row += kParts) {
      std::size_t end = starts_[row];
      for (std::size_t at = end; at < starts_[row + 1]; ++at) {
        const bool forward = (targets_[at] & kReversedPair) == 0;
        const std::uint32_t target = targets_[at] & ~kReversedPair;
        Seen& pair = seen[target];
        if (pair.any) {
          scores_[pair.at] = std::max(scores_[pair.at], scores_[at]);
          if (forward && std::exchange(pair.forward, true)) ++repeats[part];
        } else {
          pair = {end, true, forward};
          targets_[end] = target;
          scores_[end++] = scores_[at];
        }
      }
      ends_[row] = end;
      for (const std::uint32_t target : Targets(row)) seen[target].any = false;
    }
  });
  repeats_ = std::accumulate(repeats.begin(), repeats.end(), std::size_t{0});
}

void PairRows::VisitRows(const Visitor& visit) const {
  ParallelFor(kParts, 16 * starts_.back(), [&](std::size_t part) {
    std::vector<double> dense(genes(), kUnlisted);
    for (std::size_t row = part; row < genes(); row += kParts) {
      const auto targets = Targets(row);
      const auto scores = Scores(row);
      for (std::size_t i = 0; i < targets.size(); ++i) dense[targets[i]] = scores[i];
      visit(part, static_cast<std::uint32_t>(row), dense);
      for (const std::uint32_t target : targets) dense[target] = kUnlisted;
    }
  });
}

}  // namespace silenced
