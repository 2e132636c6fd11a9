#include "core/evaluation/evaluation.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>
#include <vector>

namespace silenced {
namespace {

// The scores of the listed true pairs.
std::vector<double> TruePairScores(const PairRows& rows, const GoldStandard& gold) {
  std::array<std::vector<double>, PairRows::kParts> parts;
  rows.VisitRows([&](std::size_t part, std::uint32_t from, std::span<const double> row) {
    for (const std::uint32_t to : gold.Partners(from)) {
      if (row[to] != kUnlisted && gold.IsCounted(from, to)) parts[part].push_back(row[to]);
    }
  });
  std::vector<double> scores;
  for (const auto& part : parts) scores.insert(scores.end(), part.begin(), part.end());
  return scores;
}

// Sets the curve, the ranked pairs and the discrimination.
Evaluation TallyPairs(const PairRows& rows, const GoldStandard& gold) {
  struct alignas(64) Part {
    std::vector<double> scores;
    std::size_t ranked = 0;
    double false_sum = 0;
  };
  std::vector<double> true_scores = TruePairScores(rows, gold);
  double true_sum = 0;
  for (const double score : true_scores) true_sum += Magnitude(score);

  const CurveBins bins(std::move(true_scores));
  std::vector<std::vector<std::size_t>> counts(PairRows::kParts, bins.Empty());
  std::array<Part, PairRows::kParts> parts;
  std::array<std::vector<std::uint8_t>, PairRows::kParts> marks;
  marks.fill(std::vector<std::uint8_t>(gold.genes()));
  rows.VisitRows([&](std::size_t index, std::uint32_t from, std::span<const double> row) {
    Part& part = parts[index];
    std::vector<std::uint8_t>& is_true = marks[index];
    for (const std::uint32_t to : gold.Partners(from)) is_true[to] = 1;
    part.scores.clear();
    for (const std::uint32_t to : rows.Targets(from)) {
      if (!gold.IsCounted(from, to)) continue;
      part.scores.push_back(row[to]);
      // Summed apart: taking the true pairs from a total would drown what silencing leaves.
      if (is_true[to] == 0) part.false_sum += Magnitude(row[to]);
    }
    for (const std::uint32_t to : gold.Partners(from)) is_true[to] = 0;
    part.ranked += part.scores.size();
    bins.Count(part.scores, counts[index]);
  });

  const CurvePoint all{static_cast<double>(gold.counts().pairs),
                       static_cast<double>(gold.counts().true_pairs)};
  Evaluation result{.curve = bins.Finish(counts, all)};
  double false_sum = 0;
  for (const Part& part : parts) {
    result.ranked_pairs += part.ranked;
    false_sum += part.false_sum;
  }
  result.discrimination = {true_sum / all.true_pairs, false_sum / all.false_pairs(),
                           gold.counts().true_pairs};
  return result;
}

Evaluation TallyInOrder(std::span<const Edge> edges, const GoldStandard& gold) {
  const auto kept = edges.first(std::min(edges.size(), kDream5Edges));
  std::vector<Edge> ordered(kept.begin(), kept.end());
  double score = 0;
  for (Edge& edge : ordered) edge.score = --score;
  return TallyPairs(PairRows(ordered, gold.genes(), gold.undirected()), gold);
}

}  // namespace

Evaluation Evaluate(std::span<const Edge> edges, const GoldStandard& gold) {
  const PairRows rows(edges, gold.genes(), gold.undirected());
  Evaluation result = TallyPairs(rows, gold);
  if (gold.set() == PairSet::kListed) {
    Evaluation in_order = TallyInOrder(edges, gold);
    result.ranked_pairs = in_order.ranked_pairs;
    result.areas = Dream5Areas(in_order.curve);
    result.curve = Subdivided(in_order.curve);
  } else {
    result.areas = TiedAreas(result.curve);
  }
  result.early_precision = EarlyPrecision(result.curve);
  result.motifs = MeasureMotifs(rows, gold);
  result.repeated_edges = rows.repeats();
  return result;
}

}  // namespace silenced
