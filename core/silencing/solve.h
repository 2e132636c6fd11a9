// The three routes to the response matrix X = [K | K M], where K = (M_RR + diag(ridge))^-1 takes
// the place of the regulators' own columns. A ridge of zero leaves that regulator out: its row of X
// is zero. The routes that return a LowRank leave it to the caller to sweep it into X.
#pragma once

#include <cstddef>
#include <span>

#include "core/matrix/sweep.h"

namespace silenced {

struct RidgeStep {
  std::size_t row;
  double change;
};

// Woodbury's update for `factors` added to M and `steps` added to the ridge, in O(rank * cells).
// The result refers to `response` and `factors`.
LowRank SolveWarm(const TiledMatrix& response, std::span<const Factor> factors,
                  std::span<const RidgeStep> steps);

// From M as a sum of few factors: resets `response` to the solution for no data, and updates that.
// The result refers to `factors`.
LowRank SolveDual(TiledMatrix& response, std::span<const Factor> factors,
                  std::span<const double> ridge);

// From M = dense + factors, in O(regulators^2 * genes).
void SolveCholesky(TiledMatrix& response, const TiledMatrix& dense, std::span<const Factor> factors,
                   std::span<const double> ridge);

}  // namespace silenced
