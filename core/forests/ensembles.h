// How much each predictor matters to one target, by ensembles of trees. No tree is kept.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "core/forests/predictors.h"

namespace silenced {

struct ForestSettings {
  std::size_t trees = 1000;
  // Extra-Trees in place of a random forest.
  bool extra = false;
  // Each node tries every predictor, and not the square root of their number.
  bool all_candidates = false;
};

// The defaults are GRNBoost2's.
struct BoostingSettings {
  // At most: it stops once the last `window` trees together made the held-out error worse.
  std::size_t trees = 5000;
  std::size_t window = 25;
  double rate = 0.01;
  std::uint32_t depth = 3;
  // The shares of the rows that a tree learns from, and of the predictors that a node tries.
  double rows = 0.9;
  double candidates = 0.1;
};

struct Regression {
  const Predictors& predictors;
  // Those to split on, at least one.
  std::vector<std::uint32_t> usable;
  // Centred, and not constant.
  std::span<const double> target;
  std::uint64_t seed = 0;
  // Called before each tree. It may throw.
  std::function<void()> check;
};

// Both give a value for each predictor. It is negative if the target falls across the predictor's
// splits, each counted by the variance that it removes.

// The size is the share of the target's variance that the splits remove, averaged over the trees.
std::vector<double> FitForest(const Regression& regression, const ForestSettings& settings);

// The size is the predictor's share of all that the splits remove.
std::vector<double> FitBoosting(const Regression& regression, const BoostingSettings& settings);

// The most that either holds.
std::size_t EnsembleBytes(std::size_t predictors, std::size_t rows);

}  // namespace silenced
