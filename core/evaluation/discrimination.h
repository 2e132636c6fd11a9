// How far the scores of direct links stand above those of indirect ones (S36-S39).
#pragma once

#include <cmath>
#include <cstddef>

#include "core/evaluation/gold_standard.h"
#include "core/evaluation/pair_rows.h"

namespace silenced {

// What a score adds to a mean.
inline double Magnitude(double score) { return score == kUnlisted ? 0 : std::abs(score); }

// Mean magnitudes. They are NaN if there is nothing to average.
struct Discrimination {
  double direct = 0;
  double indirect = 0;
  // The true pairs or the motifs behind `direct`.
  std::size_t count = 0;

  double ratio() const { return direct / indirect; }
};

struct Motifs {
  // X -> I -> Y
  Discrimination cascade;
  // X <- I -> Y, once for each order of X and Y
  Discrimination coregulation;
};

// Over the motifs in which no true edge joins X and Y, and the pair X, Y is scored.
Motifs MeasureMotifs(const PairRows& scores, const GoldStandard& gold);

}  // namespace silenced
