// TIGRESS: stability selection on least-angle regression (Haury et al., 2012).
#pragma once

#include <cstddef>

#include "core/methods/standardised.h"
#include "core/silencing/dense.h"

namespace silenced {

inline constexpr std::size_t kMostHalvings = 20'000;
inline constexpr std::size_t kMostLarsSteps = 50;

struct StabilityOptions {
  // Halves of the experiments. They come in complementary pairs, so an odd number is rounded up.
  std::size_t resamples = 1000;
  std::size_t steps = 5;
  // In each resample, each regulator is multiplied by a uniform draw between this and 1.
  double alpha = 0.2;
};

// Row i holds the area scores of the regulators of column i of `data`: the share of resamples that
// chose a regulator within l steps, averaged over l from 1 to `steps`. Each has the sign with which
// the regulator mostly entered. Reserves its memory, works in one set of pieces and advances the
// run by `share`. In a shard the result is all zero.
PairMatrix SelectStably(const Standardised& data, const StabilityOptions& options, Run& run,
                        double share);

}  // namespace silenced
