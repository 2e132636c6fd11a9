// How true and false pairs accumulate down a ranking (S34, S35), and the areas beneath.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace silenced {

// The pairs down to some place in the ranking. DREAM5's rules make the true ones fractional.
struct CurvePoint {
  double pairs = 0;
  double true_pairs = 0;

  double false_pairs() const { return pairs - true_pairs; }
  double precision() const { return true_pairs / pairs; }
};

// Ascending, from the first pairs to all of them. The counts are linear between two points.
using Curve = std::vector<CurvePoint>;

// A curve bends only at the score of a true pair, so the other pairs are counted, never sorted.
class CurveBins {
 public:
  // The scores of the true pairs that are listed.
  explicit CurveBins(std::vector<double> true_scores);

  // For Count.
  std::vector<std::size_t> Empty() const;
  // Adds the scores of listed pairs, true or false.
  void Count(std::span<const double> scores, std::vector<std::size_t>& counts) const;
  // Unlisted pairs tie for last place, up to `all`.
  Curve Finish(std::span<const std::vector<std::size_t>> counts, CurvePoint all) const;

 private:
  // Descending and distinct, then kUnlisted until their number is a power of two.
  std::vector<double> levels_;
  std::vector<std::size_t> true_at_level_;
};

struct Areas {
  double aupr = 0;
  double auroc = 0;
};

// Average precision, and an AUROC in which a tie counts half.
Areas TiedAreas(const Curve& curve);

// Trapezoids over every rank from the first, with AUPR over its greatest value, 1 - 1/P.
Areas Dream5Areas(const Curve& curve);

// The same curve with points along its long stretches, where precision is not linear.
Curve Subdivided(const Curve& curve);

// The precision among as many of the best pairs as there are true ones. A tie is shared out.
double EarlyPrecision(const Curve& curve);

}  // namespace silenced
