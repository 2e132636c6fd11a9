#pragma once

#include <span>
#include <vector>

#include "core/matrix/sweep.h"

namespace silenced {

// A check of the whole response matrix X that costs one product inside the sweep. For a fixed
// vector z it keeps q = M^T z up to date. With y = q_R + ridge * z, a right X gives X^T y = z in
// the regulators' columns and q in the others.
class Probe {
 public:
  Probe() = default;
  // For M = dense + factors.
  Probe(const TiledMatrix& dense, std::span<const Factor> factors, std::span<const double> ridge,
        const Shape& shape);

  // Follows a change in M.
  void Add(std::span<const Factor> factors);

  // y, for the ridge that X holds.
  std::vector<double> Input(std::span<const double> ridge) const;

  // The largest error in `output` = X^T y, free of the genes' units. `squares` is each slot's
  // centred sum of squares; slots where it is zero are skipped. Infinite if any is not finite.
  double Residual(std::span<const double> output, std::span<const double> ridge,
                  std::span<const double> squares) const;

 private:
  std::vector<double> z_;
  std::vector<double> q_;
};

}  // namespace silenced
