#include "core/silencing/evidence.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>

#include "core/data/parallel.h"

namespace silenced {
namespace {

// Removing a gene's own perturbation leaves at least this share of its sum of squares.
constexpr double kLeastLeft = 0.02;
// A target counts as responding from this z-score, and fully from one more.
constexpr double kResponding = 2.75;
// A two-step path of a quarter of full strength explains a response.
constexpr double kPathGain = 4;
// The share of an explained response that still counts.
constexpr double kIndirectShare = 1.0 / 3;
// The hub factor is (direct responders + 1) / (direct responders + kHubPrior).
constexpr double kHubPrior = 2.5;
// Silencing sees half of the paths when this many responders are regulators never perturbed.
constexpr double kHalfSight = 10;
// Labels are half believed when perturbed genes move by this z-score. A gene's own move counts
// once, and the mean over all perturbed genes this many times.
constexpr double kHalfBelief = 3;
constexpr double kPooled = 5;
// The combined score is
// hub * (kKept * live + kGain * sqrt(sight) * root(evidence * (live + kFloor * sight))).
constexpr double kKept = 0.6;
constexpr double kGain = 1.4;
constexpr double kFloor = 3;

// A square root with a finite slope at zero, so that rounding in an exact zero stays negligible.
constexpr double kSoftening = 0.1;
inline double SoftRoot(double value) {
  return std::sqrt(value + kSoftening * kSoftening) - kSoftening;
}
// The mean of SoftRoot(|z|) for a standard normal z.
constexpr double kNormalRoot = 0.73;

inline double Directness(double z, double indirect) {
  return 1 - std::min(std::max(kPathGain * (z < 0 ? -indirect : indirect), 0.0), 1.0);
}

// Multiplies the row by `factors`, and returns the sum of SoftRoot(|scale * cell|).
VECTORISED double ScaleAndSumRoots(std::span<double> row, const double* factors, double scale) {
  std::array<double, kTile> sums{};
  for (std::size_t first = 0; first < row.size(); first += kTile) {
    for (std::size_t i = 0; i < kTile; ++i) {
      row[first + i] *= factors[first + i];
      sums[i] += SoftRoot(std::abs(scale * row[first + i]));
    }
  }
  double total = 0;
  for (const double sum : sums) total += sum;
  return total;
}

// The places of the cells whose size is at least `least`, in a row of whole tiles. They are few.
VECTORISED std::vector<std::uint32_t> Reaching(std::span<const double> row, double least) {
  std::vector<std::uint32_t> places;
  for (std::size_t first = 0; first < row.size(); first += kTile) {
    std::uint64_t marks = 0;
    for (std::uint64_t i = 0; i < kTile; ++i) {
      marks |= static_cast<std::uint64_t>(std::abs(row[first + i]) >= least) << i;
    }
    for (; marks != 0; marks &= marks - 1) places.push_back(first + std::countr_zero(marks));
  }
  return places;
}

struct Blend {
  double z_scale;
  double of_live;
  double of_evidence;
  double floor;
};

// Turns correlation scores into combined ones.
VECTORISED void Combine(const Blend blend, const double* responses, const double* indirect,
                        const double* trust, std::span<double> scores) {
  for (std::size_t i = 0; i < scores.size(); ++i) {
    const double z = blend.z_scale * responses[i];
    const double share = kIndirectShare + (1 - kIndirectShare) * Directness(z, indirect[i]);
    scores[i] =
        blend.of_live * scores[i] +
        blend.of_evidence * trust[i] * SoftRoot(std::abs(z) * share * (scores[i] + blend.floor));
  }
}

}  // namespace

void Evidence::Update(const Moments& moments, std::span<const double> variances) {
  rows_.clear();
  moments.Respond(responses_);
  if (responses_.slots.empty()) return;

  std::vector<double> left(variances.begin(), variances.end());
  places_.assign(variances.size(), -1);
  for (std::size_t index = 0; index < responses_.slots.size(); ++index) {
    const std::uint32_t slot = responses_.slots[index];
    const double precision = responses_.precision[index];
    if (precision == 0 || variances[slot] == 0) continue;
    const double own = responses_.Row(index)[slot] * precision;
    left[slot] = std::max(left[slot] - own * own / static_cast<double>(moments.dof()),
                          kLeastLeft * left[slot]);
    if (slot < layout_.shape().rows()) places_[slot] = static_cast<int>(rows_.size());
    rows_.push_back({.index = index, .slot = slot, .scale = precision});
  }
  std::size_t targets = 0;
  inverse_deviations_.resize(left.size());
  for (std::size_t slot = 0; slot < left.size(); ++slot) {
    inverse_deviations_[slot] = left[slot] > 0 ? 1 / std::sqrt(left[slot]) : 0;
    targets += left[slot] > 0 ? 1 : 0;
  }
  ParallelFor(rows_.size(), rows_.size() * left.size() * 2,
              [&](std::size_t place) { Standardise(rows_[place], targets); });

  mean_own_square_ = 0;
  for (const Row& row : rows_) {
    mean_own_square_ += row.own * row.own / static_cast<double>(rows_.size());
  }
}

void Evidence::Standardise(Row& row, std::size_t targets) {
  const std::span<double> cells = responses_.Row(row.index);
  const double own = std::exchange(cells[row.slot], 0) * inverse_deviations_[row.slot];
  const double roots = ScaleAndSumRoots(cells, inverse_deviations_.data(), row.scale);
  // If most genes moved, the experiments differed in more than this perturbation.
  const double others = static_cast<double>(std::max<std::size_t>(targets, 2) - 1);
  row.scale /= std::max(1.0, roots / others / kNormalRoot);
  row.own = std::max(own * row.scale, 0.0);

  for (const std::uint32_t slot : Reaching(cells, kResponding / row.scale)) {
    const double strength = std::min(std::abs(cells[slot]) * row.scale - kResponding, 1.0);
    row.responders.push_back({slot, std::copysign(strength, cells[slot])});
  }
}

Evidence::Reach Evidence::Silence(const Row& row, std::span<double> indirect) const {
  double unseen = 0;
  for (const Responder& between : row.responders) {
    if (places_[between.slot] < 0) {
      unseen += between.slot < layout_.shape().rows() ? std::abs(between.strength) : 0;
      continue;
    }
    for (const Responder& beyond : rows_[places_[between.slot]].responders) {
      indirect[beyond.slot] += between.strength * beyond.strength;
    }
  }
  double direct = 0;
  for (const auto& [slot, strength] : row.responders) {
    direct += std::abs(strength) * Directness(strength, indirect[slot]);
  }
  return {(direct + 1) / (direct + kHubPrior), kHalfSight / (kHalfSight + unseen)};
}

std::vector<std::uint32_t> Evidence::Regulators() const {
  std::vector<std::uint32_t> slots;
  for (const Row& row : rows_) {
    if (places_[row.slot] >= 0) slots.push_back(row.slot);
  }
  return slots;
}

void Evidence::Rescore(const Row& row, const Ranking& ranking, std::size_t first,
                       std::span<double> scores) const {
  const std::vector<double>& trust = ranking.trust();
  std::vector<double> indirect(responses_.columns);
  const auto [hub, sight] = Silence(row, indirect);
  const double moved =
      std::pow((row.own * row.own + kPooled * mean_own_square_) / (1 + kPooled), 2);
  const double belief = moved / (moved + std::pow(kHalfBelief, 4));
  Combine({row.scale, 1 - belief + belief * hub * kKept,
           belief * hub * kGain * std::sqrt(sight) * trust[row.slot], kFloor * sight},
          &responses_.Row(row.index)[first], &indirect[first], &trust[first], scores);
}

std::vector<Edge> Evidence::EdgesOf(const Row& row, const Ranking& ranking,
                                    const TiledMatrix& response, double least) const {
  std::vector<double> scores = ranking.RowScores(response, row.slot);
  Rescore(row, ranking, 0, scores);
  std::vector<Edge> found;
  for (const std::uint32_t target : Reaching(scores, least)) {
    if (target == row.slot || inverse_deviations_[target] == 0) continue;
    found.push_back(ranking.EdgeAt(response, row.slot, target, scores[target]));
  }
  return found;
}

void Evidence::Offer(const Ranking& ranking, const TiledMatrix& response, BestEdges& best) const {
  ParallelFor(rows_.size(), rows_.size() * responses_.columns * 4, [&](std::size_t place) {
    const Row& row = rows_[place];
    if (places_[row.slot] >= 0) best.Offer(EdgesOf(row, ranking, response, best.least()));
  });
}

const Evidence::Row* Evidence::RowOfRegulator(std::size_t slot) const {
  return rows_.empty() || places_[slot] < 0 ? nullptr : &rows_[places_[slot]];
}

std::optional<Evidence::Verdict> Evidence::Judge(const Ranking& ranking, std::size_t regulator,
                                                 std::size_t target,
                                                 double correlation_score) const {
  const Row* row = RowOfRegulator(regulator);
  if (row == nullptr || inverse_deviations_[target] == 0) return std::nullopt;
  Verdict verdict{row->scale * responses_.Row(row->index)[target], correlation_score};
  Rescore(*row, ranking, target, {&verdict.score, 1});
  return verdict;
}

std::optional<std::vector<Edge>> Evidence::OutOf(const Ranking& ranking,
                                                 const TiledMatrix& response,
                                                 std::size_t regulator) const {
  const Row* row = RowOfRegulator(regulator);
  if (row == nullptr) return std::nullopt;
  return EdgesOf(*row, ranking, response, std::numeric_limits<double>::min());
}

}  // namespace silenced
