#include "core/ranking/ranking.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>
#include <cstring>
#include <functional>
#include <limits>
#include <numeric>
#include <utility>

#include "core/data/parallel.h"

namespace silenced {
namespace {

// The pseudo-regulators, with the global mean square, in each target's scale.
constexpr double kPool = 10;
// They fit the first-level cache.
constexpr std::size_t kEdgesAtOnce = 1024;
constexpr double kAboveZero = std::numeric_limits<double>::min();

std::size_t CountNonZero(std::span<const double> values) {
  return values.size() - std::count(values.begin(), values.end(), 0.0);
}

// The count-th largest value, or kAboveZero if that is more or there are fewer.
double NthLargest(std::vector<double> values, std::size_t count) {
  if (count > values.size()) return kAboveZero;
  const auto nth = values.begin() + static_cast<std::ptrdiff_t>(count - 1);
  std::nth_element(values.begin(), nth, values.end(), std::greater());
  return std::max(*nth, kAboveZero);
}

// A bit for each of kTile products that is at least `least`.
VECTORISED std::uint64_t MarkReaching(const double* a, const double* b, double least) {
  std::uint64_t marks = 0;
  for (std::uint64_t i = 0; i < kTile; ++i) marks |= std::uint64_t{a[i] * b[i] >= least} << i;
  return marks;
}

VECTORISED void ScoreRow(const TiledMatrix& response, std::size_t row, double scale,
                         const double* to_score, std::span<double> scores) {
  const std::size_t diagonal = row / kTile * kTile;
  for (std::size_t target = 0; target < diagonal; ++target) scores[target] = response(row, target);
  // Gathered first, so that the cache misses overlap.
  for (std::size_t first = diagonal; first < scores.size(); first += kTile) {
    const double* cells = response.Tile(row / kTile, first / kTile) + row % kTile * kTile;
    std::memcpy(&scores[first], cells, kTile * sizeof(double));
  }
  for (std::size_t i = 0; i < scores.size(); ++i) {
    scores[i] = std::abs(scores[i]) * scale * to_score[i];
  }
}

// The cells of a tile that score above `score`, and those that reach it.
VECTORISED std::pair<std::size_t, std::size_t> CountInTile(const double* tile, const double* scales,
                                                           const double* trust,
                                                           const double* to_score, double score) {
  std::size_t above = 0;
  std::size_t reaching = 0;
  for (std::size_t row = 0; row < kTile; ++row) {
    for (std::size_t i = 0; i < kTile; ++i) {
      const double own = std::abs(tile[row * kTile + i] * scales[row]) * trust[row] * to_score[i];
      above += own > score ? 1 : 0;
      reaching += own >= score ? 1 : 0;
    }
  }
  return {above, reaching};
}

}  // namespace

Ranking::Ranking(const Layout& layout)
    : layout_(layout),
      peaks_(layout.shape().bands * layout.shape().columns()),
      mirrored_(layout.shape().TilesBefore(layout.shape().bands)) {}

std::vector<double> Ranking::Survey(TiledMatrix& response, const LowRank& change, Scales scales,
                                    std::span<const double> probe) {
  scales_ = std::move(scales);
  const Shape& shape = layout_.shape();
  std::vector<ColumnSums> sums(shape.panels);
  const auto summarise = [&](const double* tile, std::size_t band, std::size_t panel,
                             ColumnSums& into) {
    const std::size_t row = band * kTile;
    // The sweep goes down the panels.
    const double* ahead = band < panel ? response.Tile(band, panel - 1) : tile;
    Summarise(tile, {&scales_.rows[row], &scales_.row_trust[row], &probe[row]}, into,
              peaks_.data() + PeaksAt(band, panel), ahead);
  };
  Sweep(response, change, [&](std::size_t band, std::size_t panel, const double* tile) {
    alignas(64) double copy[kTileCells];
    if (band == panel) {
      // The diagonal is no edge, but it is part of the probe's product.
      std::copy_n(tile, kTileCells, copy);
      for (std::size_t i = 0; i < kTile; ++i) {
        sums[panel].probe[i] += std::exchange(copy[i * kTile + i], 0) * probe[band * kTile + i];
      }
      tile = copy;
    }
    summarise(tile, band, panel, sums[panel]);
    if (band < panel && panel < shape.bands) {
      Transpose(tile, copy);
      summarise(copy, panel, band, mirrored_[shape.TilesBefore(panel) + band] = {});
    }
  });

  std::vector<double> squares(shape.columns());
  std::vector<double> product(shape.columns());
  best_.assign(shape.columns(), 0);
  ParallelFor(shape.panels, peaks_.size(), [&](std::size_t panel) {
    const std::size_t first = panel * kTile;
    const auto add = [&](const ColumnSums& part) {
      for (std::size_t i = 0; i < kTile; ++i) squares[first + i] += part.squares[i];
      for (std::size_t i = 0; i < kTile; ++i) product[first + i] += part.probe[i];
    };
    add(sums[panel]);
    for (std::size_t band = 0; band < shape.bands; ++band) {
      if (band > panel) add(mirrored_[shape.TilesBefore(band) + panel]);
      const double* peaks = peaks_.data() + PeaksAt(band, panel);
      for (std::size_t i = 0; i < kTile; ++i)
        best_[first + i] = std::max(best_[first + i], peaks[i]);
    }
  });
  ScaleTargets(squares);
  return product;
}

VECTORISED void Ranking::ScaleTargets(std::span<const double> squares) {
  const std::size_t regulators = CountNonZero(scales_.rows);
  const std::size_t targets = CountNonZero(scales_.columns);
  pairs_ = regulators * (targets - 1);

  std::vector<double> weighted(squares.size());
  for (std::size_t slot = 0; slot < squares.size(); ++slot) {
    weighted[slot] = squares[slot] * scales_.columns[slot] * scales_.columns[slot];
  }
  const double mean =
      std::reduce(weighted.begin(), weighted.end()) / static_cast<double>(regulators * targets);
  to_score_.resize(squares.size());
  for (std::size_t slot = 0; slot < squares.size(); ++slot) {
    const double scale =
        std::sqrt((weighted[slot] + kPool * mean) / (static_cast<double>(regulators) + kPool));
    const double factor = std::abs(scales_.columns[slot]) * scales_.trust[slot] / scale;
    to_score_[slot] = scale > 0 ? factor : 0;
    best_[slot] *= to_score_[slot];
  }
}

// Calls visit(band, target, score) for each peak of the panel that scores at least `least`.
template <typename Visit>
void Ranking::ForEachPeak(std::size_t panel, double least, const Visit& visit) const {
  const std::size_t first = panel * kTile;
  if (*std::max_element(&best_[first], &best_[first] + kTile) < least) return;
  for (std::size_t band = 0; band < layout_.shape().bands; ++band) {
    const double* peaks = peaks_.data() + PeaksAt(band, panel);
    for (auto marks = MarkReaching(peaks, &to_score_[first], least); marks != 0;
         marks &= marks - 1) {
      const std::size_t i = std::countr_zero(marks);
      visit(band, first + i, peaks[i] * to_score_[first + i]);
    }
  }
}

// A score that at least `count` edges reach, if there are that many.
double Ranking::Threshold(std::size_t count) const {
  const double rough = NthLargest(best_, count);
  std::vector<double> scores;
  for (std::size_t panel = 0; panel < layout_.shape().panels; ++panel) {
    ForEachPeak(panel, rough,
                [&](std::size_t, std::size_t, double score) { scores.push_back(score); });
  }
  return NthLargest(std::move(scores), count);
}

void Ranking::Offer(const TiledMatrix& response, BestEdges& best) const {
  if (best.count() == 0) return;
  if (best.least() <= kAboveZero) best.Expect(Threshold(best.count()));
  ParallelFor(layout_.shape().panels, std::min(best.count(), pairs_) * 256, [&](std::size_t panel) {
    const double least = best.least();
    std::vector<Edge> found;
    ForEachPeak(panel, least, [&](std::size_t band, std::size_t target, double) {
      // Loaded first and with no branches, so that the cache misses overlap.
      const Strided tile = response.View(band, panel);
      std::array<double, kTile> cells;
      for (std::size_t i = 0; i < kTile; ++i) cells[i] = tile(i, target % kTile);
      // The same products in the same order as for the peak, so that none slips by a last bit.
      std::array<double, kTile> sizes;
      std::array<double, kTile> to_score;
      to_score.fill(to_score_[target]);
      const std::size_t top = band * kTile;
      for (std::size_t i = 0; i < kTile; ++i) {
        sizes[i] = std::abs(cells[i] * scales_.rows[top + i]) * scales_.row_trust[top + i];
      }
      for (auto marks = MarkReaching(sizes.data(), to_score.data(), least); marks != 0;
           marks &= marks - 1) {
        const std::size_t i = std::countr_zero(marks);
        if (top + i != target)
          found.push_back(EdgeOf(cells[i], top + i, target, sizes[i] * to_score[i]));
      }
      if (found.size() < kEdgesAtOnce) return;
      best.Offer(found);
      found.clear();
    });
    best.Offer(found);
  });
}

std::size_t Ranking::CountBetter(const TiledMatrix& response, const Edge& edge) const {
  const Shape& shape = layout_.shape();
  const BetterEdge better{layout_.panel().genes()};
  const auto count_by_name = [&](std::size_t band, std::size_t panel) {
    std::size_t count = 0;
    for (std::size_t row = band * kTile; row < (band + 1) * kTile; ++row) {
      if (scales_.row_trust[row] == 0) continue;
      for (std::size_t target = panel * kTile; target < (panel + 1) * kTile; ++target) {
        const Edge other = EdgeAt(response, row, target, Score(response, row, target));
        if (row != target && other.key() != edge.key() && better(other, edge)) ++count;
      }
    }
    return count;
  };
  std::atomic<std::size_t> total = 0;
  ParallelFor(shape.panels, shape.cells(), [&](std::size_t panel) {
    const double* to_score = &to_score_[panel * kTile];
    std::size_t count = 0;
    for (std::size_t band = 0; band < shape.bands; ++band) {
      const double* peaks = peaks_.data() + PeaksAt(band, panel);
      double peak = 0;
      for (std::size_t i = 0; i < kTile; ++i) peak = std::max(peak, peaks[i] * to_score[i]);
      if (peak < edge.score) continue;
      alignas(64) double copy[kTileCells];
      if (band > panel) Transpose(response.Tile(panel, band), copy);
      const auto [above, reaching] =
          CountInTile(band > panel ? copy : response.Tile(band, panel), &scales_.rows[band * kTile],
                      &scales_.row_trust[band * kTile], to_score, edge.score);
      // Ties go by name, and the diagonal is no edge.
      count += above == reaching && band != panel ? above : count_by_name(band, panel);
    }
    total += count;
  });
  return total;
}

double Ranking::Score(const TiledMatrix& response, std::size_t row, std::size_t target) const {
  return std::abs(response(row, target) * scales_.rows[row]) * scales_.trust[row] *
         to_score_[target];
}

std::vector<double> Ranking::RowScores(const TiledMatrix& response, std::size_t row) const {
  std::vector<double> scores(to_score_.size());
  ScoreRow(response, row, std::abs(scales_.rows[row]) * scales_.trust[row], to_score_.data(),
           scores);
  return scores;
}

Edge Ranking::EdgeAt(const TiledMatrix& response, std::size_t row, std::size_t target,
                     double score) const {
  return EdgeOf(response(row, target), row, target, score);
}

}  // namespace silenced
