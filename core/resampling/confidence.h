// Each edge's bootstrap frequency and false discovery rate, for any method. docs/confidence.md
// gives the definitions.
#pragma once

#include <cstddef>
#include <optional>

#include "core/methods/registry.h"

namespace silenced {

inline constexpr std::size_t kFewestResamples = 2;
inline constexpr std::size_t kDefaultResamples = 100;
inline constexpr std::size_t kMostResamples = 10'000;

struct ConfidenceOptions {
  std::size_t resamples = kDefaultResamples;
  // Keeps the edges whose rate is at most this.
  std::optional<double> fdr;
};

// As Infer, with the columns frequency, shuffled_frequency and fdr. The method runs three times for
// each resample: once on the real data and twice on shuffled data.
Inference InferWithConfidence(const Method& method, const Problem& problem,
                              const RunOptions& options, const ConfidenceOptions& confidence,
                              MemoryBudget& budget);

}  // namespace silenced
