// Every measure of one edge list against a gold standard.
#pragma once

#include <cstddef>
#include <span>

#include "core/data/edge.h"
#include "core/evaluation/curve.h"
#include "core/evaluation/discrimination.h"
#include "core/evaluation/gold_standard.h"

namespace silenced {

// DREAM5 ranks only this many edges of a list.
inline constexpr std::size_t kDream5Edges = 100'000;

struct Evaluation {
  Curve curve;
  Areas areas;
  double early_precision = 0;
  Discrimination discrimination;
  Motifs motifs;
  // The scored pairs that the list ranks. The others come last.
  std::size_t ranked_pairs = 0;
  std::size_t repeated_edges = 0;
};

// Ranks by score, or for PairSet::kListed by DREAM5's rules, where only the order counts.
Evaluation Evaluate(std::span<const Edge> edges, const GoldStandard& gold);

// The silencing (S37).
inline double Kappa(const Discrimination& silenced, const Discrimination& baseline) {
  return silenced.ratio() / baseline.ratio();
}

}  // namespace silenced
