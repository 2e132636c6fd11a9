#include "core/evaluation/curve.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <functional>

#include "core/data/error.h"
#include "core/evaluation/pair_rows.h"

namespace silenced {
namespace {

CurvePoint PointBetween(CurvePoint from, CurvePoint to, double pairs) {
  const double rate = (to.true_pairs - from.true_pairs) / (to.pairs - from.pairs);
  return {pairs, from.true_pairs + rate * (pairs - from.pairs)};
}

double RocTrapezoid(CurvePoint from, CurvePoint to) {
  return (to.false_pairs() - from.false_pairs()) * (from.true_pairs + to.true_pairs) / 2;
}

}  // namespace

CurveBins::CurveBins(std::vector<double> true_scores) {
  std::sort(true_scores.begin(), true_scores.end(), std::greater());
  for (const double score : true_scores) {
    if (levels_.empty() || score != levels_.back()) {
      levels_.push_back(score);
      true_at_level_.push_back(0);
    }
    ++true_at_level_.back();
  }
  levels_.resize(std::bit_ceil(levels_.size() + 1), kUnlisted);
}

// Bin 2i holds the scores just above level i, and bin 2i + 1 those equal to it.
std::vector<std::size_t> CurveBins::Empty() const {
  return std::vector<std::size_t>(2 * true_at_level_.size() + 1);
}

void CurveBins::Count(std::span<const double> scores, std::vector<std::size_t>& counts) const {
  // Binary searches in step and with no branch, so that their loads overlap.
  constexpr std::size_t kLanes = 32;
  while (!scores.empty()) {
    const std::size_t lanes = std::min(kLanes, scores.size());
    std::array<std::size_t, kLanes> above{};
    for (std::size_t step = levels_.size() / 2; step > 0; step /= 2) {
      for (std::size_t i = 0; i < lanes; ++i) {
        above[i] += step * static_cast<std::size_t>(levels_[above[i] + step - 1] > scores[i]);
      }
    }
    for (std::size_t i = 0; i < lanes; ++i) {
      ++counts[2 * above[i] + (levels_[above[i]] == scores[i] ? 1 : 0)];
    }
    scores = scores.subspan(lanes);
  }
}

Curve CurveBins::Finish(std::span<const std::vector<std::size_t>> counts, CurvePoint all) const {
  Curve curve;
  CurvePoint point;
  for (std::size_t bin = 0; bin <= 2 * true_at_level_.size(); ++bin) {
    std::size_t pairs = 0;
    for (const auto& part : counts) pairs += part[bin];
    if (pairs == 0) continue;
    point.pairs += static_cast<double>(pairs);
    if (bin % 2 == 1) point.true_pairs += static_cast<double>(true_at_level_[bin / 2]);
    curve.push_back(point);
  }
  if (point.pairs < all.pairs) curve.push_back(all);
  return curve;
}

Areas TiedAreas(const Curve& curve) {
  Areas sum;
  CurvePoint last;
  for (const CurvePoint point : curve) {
    sum.aupr += (point.true_pairs - last.true_pairs) * point.precision();
    sum.auroc += RocTrapezoid(last, point);
    last = point;
  }
  return {sum.aupr / last.true_pairs, sum.auroc / (last.true_pairs * last.false_pairs())};
}

Areas Dream5Areas(const Curve& curve) {
  const CurvePoint all = curve.back();
  if (all.true_pairs < 2) {
    throw Error("DREAM5's rules need at least 2 true edges; score another set of pairs");
  }
  Areas sum;
  CurvePoint corner;
  CurvePoint last;
  std::size_t rank = 1;
  for (const CurvePoint next : curve) {
    for (; static_cast<double>(rank) <= next.pairs; ++rank) {
      const CurvePoint point = PointBetween(corner, next, static_cast<double>(rank));
      if (rank > 1) {
        sum.aupr +=
            (point.true_pairs - last.true_pairs) * (point.precision() + last.precision()) / 2;
        sum.auroc += RocTrapezoid(last, point);
      }
      last = point;
    }
    corner = next;
  }
  return {sum.aupr / (all.true_pairs - 1), sum.auroc / (all.true_pairs * all.false_pairs())};
}

Curve Subdivided(const Curve& curve) {
  constexpr double kGrowth = 1.1;
  Curve fine;
  CurvePoint last;
  for (const CurvePoint point : curve) {
    double pairs = std::floor(last.pairs * kGrowth) + 1;
    while (point.true_pairs > last.true_pairs && pairs < point.pairs) {
      fine.push_back(PointBetween(last, point, pairs));
      pairs = std::floor(pairs * kGrowth) + 1;
    }
    fine.push_back(last = point);
  }
  return fine;
}

double EarlyPrecision(const Curve& curve) {
  const double early = curve.back().true_pairs;
  const auto after = std::partition_point(curve.begin(), curve.end(),
                                          [&](CurvePoint point) { return point.pairs < early; });
  return PointBetween(after == curve.begin() ? CurvePoint() : after[-1], *after, early).precision();
}

}  // namespace silenced
