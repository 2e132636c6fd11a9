#include "core/explanation/pair.h"

#include <algorithm>
#include <cmath>

#include "core/statistics/moments.h"

namespace silenced {
namespace {

// If one experiment leaves less than this share of a sum of squares, the rest is rounding.
constexpr double kLeastRemainder = 1e-12;

struct PairBatch {
  // By gene. The mean is relative to the origin, the first measured value, which keeps a small
  // variance exact beside a large mean.
  PairValues measured{};
  PairValues origin{};
  PairValues mean{};
  // Over the experiments that measured both genes: their number, and the sums of centred values.
  double both = 0;
  PairValues shared{};
};

bool HasBoth(const PairPoint& point) {
  return !std::isnan(point.values[0]) && !std::isnan(point.values[1]);
}

std::vector<PairBatch> CentrePair(std::span<PairPoint> points) {
  std::vector<PairBatch> batches;
  for (const PairPoint& point : points) {
    batches.resize(std::max(batches.size(), std::size_t{point.batch} + 1));
    PairBatch& batch = batches[point.batch];
    for (const int gene : {0, 1}) {
      if (std::isnan(point.values[gene])) continue;
      if (batch.measured[gene]++ == 0) batch.origin[gene] = point.values[gene];
      batch.mean[gene] +=
          (point.values[gene] - batch.origin[gene] - batch.mean[gene]) / batch.measured[gene];
    }
  }
  for (PairPoint& point : points) {
    PairBatch& batch = batches[point.batch];
    for (const int gene : {0, 1}) {
      const double centred = point.values[gene] - batch.origin[gene] - batch.mean[gene];
      point.centred[gene] = std::isnan(centred) ? 0 : centred;
      if (HasBoth(point)) batch.shared[gene] += centred;
    }
    if (HasBoth(point)) ++batch.both;
  }
  return batches;
}

}  // namespace

PairValues PickPair(const Transform& transform, ValuesView values, std::size_t stored_genes,
                    std::array<std::uint32_t, 2> genes) {
  // A transform sees only each value and their total, so a third value stands for all others.
  std::array<double, 3> picked{};
  std::array<std::size_t, 2> entries{};
  for (const int end : {0, 1}) {
    const std::uint32_t gene = genes[end];
    entries[end] = gene;
    if (values.sparse) {
      const auto found = std::lower_bound(values.positions.begin(), values.positions.end(), gene);
      const bool held = found != values.positions.end() && *found == gene;
      entries[end] = (held ? found : values.positions.end()) - values.positions.begin();
    }
    if (entries[end] < values.values.size()) picked[end] = values.values[entries[end]];
    if (gene >= stored_genes) picked[end] = kMissing;
  }
  if (transform.kind == TransformKind::kLogCpm) {
    for (std::size_t entry = 0; entry < values.values.size(); ++entry) {
      const double value = values.values[entry];
      if (entry != entries[0] && entry != entries[1] && !std::isnan(value)) picked[2] += value;
    }
  }
  Apply(transform, picked);
  return {picked[0], picked[1]};
}

void Weigh(std::span<PairPoint> points) {
  const std::vector<PairBatch> batches = CentrePair(points);
  PairValues squares{};
  PairValues raw{};
  double product = 0;
  for (const PairPoint& point : points) {
    for (const int gene : {0, 1}) {
      squares[gene] += point.centred[gene] * point.centred[gene];
      if (!std::isnan(point.values[gene])) raw[gene] += point.values[gene] * point.values[gene];
    }
    product += point.centred[0] * point.centred[1];
  }
  if (!Varies(squares[0], raw[0]) || !Varies(squares[1], raw[1])) return;
  const double correlation = product / std::sqrt(squares[0]) / std::sqrt(squares[1]);

  for (PairPoint& point : points) {
    const PairBatch& batch = batches[point.batch];
    const PairValues& own = point.centred;
    // Without the point, the batch's other measured values rise by `shift`.
    PairValues shift{};
    PairValues left{};
    bool varies = true;
    for (const int gene : {0, 1}) {
      if (batch.measured[gene] > 1) shift[gene] = own[gene] / (batch.measured[gene] - 1);
      left[gene] = squares[gene] - own[gene] * (own[gene] + shift[gene]);
      varies = varies && left[gene] > kLeastRemainder * squares[gene];
    }
    const double in = HasBoth(point) ? 1 : 0;
    const double rest = product - own[0] * own[1] + shift[0] * (batch.shared[1] - in * own[1]) +
                        shift[1] * (batch.shared[0] - in * own[0]) +
                        shift[0] * shift[1] * (batch.both - in);
    point.influence = correlation - (varies ? rest / std::sqrt(left[0]) / std::sqrt(left[1]) : 0);
  }
}

std::vector<std::size_t> MostInfluential(std::span<const PairPoint> points, std::size_t most) {
  std::vector<std::size_t> order;
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (points[i].influence != 0) order.push_back(i);
  }
  std::stable_sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
    return std::abs(points[a].influence) > std::abs(points[b].influence);
  });
  order.resize(std::min(most, order.size()));
  return order;
}

std::vector<std::size_t> Thinned(std::size_t count, std::size_t most,
                                 std::span<const std::size_t> wanted) {
  most = std::min(most, count);
  wanted = wanted.first(std::min(most, wanted.size()));
  std::vector<std::size_t> kept;
  std::size_t due = 0;
  for (std::size_t i = 0; i < count; ++i) {
    if (std::find(wanted.begin(), wanted.end(), i) == wanted.end()) {
      due += most - wanted.size();
      if (due < count - wanted.size()) continue;
      due -= count - wanted.size();
    }
    kept.push_back(i);
  }
  return kept;
}

}  // namespace silenced
