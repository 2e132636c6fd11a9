// The estimator's answers about single genes and edges.
#include <algorithm>
#include <atomic>
#include <cmath>
#include <limits>

#include "core/silencing/estimator.h"

namespace silenced {
namespace {

bool IsEdge(const Edge& edge) { return edge.score >= std::numeric_limits<double>::min(); }

}  // namespace

Edge Estimator::EdgeAt(std::size_t row, std::size_t target) const {
  const double plain = ranking_->Score(response_, row, target);
  const std::optional<Evidence::Verdict> verdict = evidence_.Judge(*ranking_, row, target, plain);
  return ranking_->EdgeAt(response_, row, target, verdict ? verdict->score : plain);
}

std::vector<Edge> Estimator::Into(std::uint32_t gene) const {
  std::vector<Edge> edges;
  if (!ranking_) return edges;
  const std::size_t target = layout_.Slot(gene);
  for (std::size_t row = 0; row < layout_.shape().rows(); ++row) {
    if (row == target) continue;
    if (const Edge edge = EdgeAt(row, target); IsEdge(edge)) edges.push_back(edge);
  }
  return edges;
}

std::vector<Edge> Estimator::OutOf(std::uint32_t gene) const {
  const std::size_t row = layout_.Slot(gene);
  if (!ranking_ || row >= layout_.shape().rows()) return {};
  if (auto judged = evidence_.OutOf(*ranking_, response_, row)) return *std::move(judged);
  std::vector<Edge> edges;
  for (std::size_t target = 0; target < layout_.shape().columns(); ++target) {
    const Edge edge =
        ranking_->EdgeAt(response_, row, target, ranking_->Score(response_, row, target));
    if (target != row && IsEdge(edge)) edges.push_back(edge);
  }
  return edges;
}

std::vector<Edge> Estimator::Around(std::uint32_t gene, std::size_t count) const {
  const BetterEdge better{layout_.panel().genes()};
  std::vector<Edge> edges;
  for (const auto side : {&Estimator::Into, &Estimator::OutOf}) {
    BestEdges best(std::min(count, layout_.panel().size()), better.genes);
    best.Offer((this->*side)(gene));
    const std::vector<Edge> kept = best.Take();
    const auto middle = edges.insert(edges.end(), kept.begin(), kept.end());
    std::inplace_merge(edges.begin(), middle, edges.end(), better);
  }
  return edges;
}

std::size_t Estimator::Rank(const Edge& edge) const {
  if (!ranking_ || !IsEdge(edge)) return 0;
  std::atomic<std::size_t> before = ranking_->CountBetter(response_, edge);
  const BetterEdge better{layout_.panel().genes()};
  BestEdges counter([&](std::span<const Edge> edges) {
    before += std::count_if(edges.begin(), edges.end(), [&](const Edge& other) {
      return other.key() != edge.key() && better(other, edge);
    });
  });
  counter.Expect(edge.score);
  evidence_.Offer(*ranking_, response_, counter);
  return before + 1;
}

EdgeAccount Estimator::Account(std::uint32_t regulator, std::uint32_t target) const {
  EdgeAccount account{.edge = {regulator, target}, .pairs = pairs()};
  const std::size_t row = layout_.Slot(regulator);
  const std::size_t column = layout_.Slot(target);
  const std::vector<double> variances = moments_.Variances();
  account.regulator_varies = variances[row] > 0;
  account.target_varies = variances[column] > 0;
  if (!ranking_ || !account.regulator_varies || !account.target_varies) return account;

  account.edge = EdgeAt(row, column);
  account.rank = Rank(account.edge);
  account.support = ranking_->trust()[row] * ranking_->trust()[column];
  account.score_without = ranking_->Score(response_, row, column);
  if (const auto verdict = evidence_.Judge(*ranking_, row, column, account.score_without)) {
    account.z = verdict->z;
  }

  // The regulator's row of M, as far as the other regulators and then at the target.
  const std::size_t rows = layout_.shape().rows();
  std::vector<double> with(rows + 1);
  if (const TiledMatrix& dense = moments_.dense(); !dense.empty()) {
    for (std::size_t other = 0; other < rows; ++other) with[other] = dense(row, other);
    with[rows] = dense(row, column);
  }
  for (const Factor& factor : moments_.Factors()) {
    const double* values = factor.values->data();
    const double own = factor.sign * values[row];
    for (std::size_t other = 0; other < rows; ++other) with[other] += own * values[other];
    with[rows] += own * values[column];
  }
  const double scale = static_cast<double>(moments_.dof()) * std::sqrt(variances[row]);
  const auto correlation = [&](double moment, std::size_t slot) {
    return std::clamp(moment / scale / std::sqrt(variances[slot]), -1.0, 1.0);
  };
  account.correlation = correlation(with[rows], column);
  for (std::size_t other = 0; other < rows; ++other) {
    if (other == row || other == column || variances[other] == 0) continue;
    account.mediators.push_back({layout_.Gene(other), correlation(with[other], other),
                                 ranking_->EdgeAt(response_, other, column, 0).weight});
    account.indirect += account.mediators.back().contribution();
  }
  return account;
}

}  // namespace silenced
