// The search for a node's best split. Each lane of a vector takes one candidate predictor, so even
// the smallest nodes fill the vectors. Lanes never mix, and sums of whole numbers do not depend on
// their order, so every instruction set finds the same split.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/forests/predictors.h"

namespace silenced {

// A row of the predictors, how often it was drawn, and its target in fixed point. With a rank in
// place of the row, the same bits are a key to sort by.
class TreeSample {
 public:
  static constexpr int kWeightShift = 32;
  static constexpr int kRowShift = 38;
  static constexpr std::uint32_t kMostWeight = 63;

  TreeSample() = default;
  TreeSample(std::uint32_t row, std::uint32_t weight, std::uint32_t value)
      : bits_(std::uint64_t{row} << kRowShift | std::uint64_t{weight} << kWeightShift | value) {}

  std::uint32_t row() const { return static_cast<std::uint32_t>(bits_ >> kRowShift); }
  std::uint32_t weight() const { return (bits_ >> kWeightShift) & kMostWeight; }
  std::uint32_t value() const { return static_cast<std::uint32_t>(bits_); }
  std::uint64_t without_row() const { return bits_ & ((std::uint64_t{1} << kRowShift) - 1); }

 private:
  std::uint64_t bits_ = 0;
};

struct NodeSamples {
  std::span<TreeSample> samples;
  // The sums of the weights, and of the weighted values.
  std::int64_t weight = 0;
  std::int64_t sum = 0;
};

struct Split {
  // The fall in the sum of squares, times the node's weight. Negative if there is no split.
  double merit = -1;
  std::uint32_t predictor = 0;
  // Samples of at most this rank go left.
  std::uint32_t cut = 0;
};

// Of equally good candidates the first wins.
struct SplitSearch {
  const Predictors& predictors;
  const NodeSamples& node;
  std::span<const std::uint32_t> candidates;
  // SplitScratch(rows) values.
  double* scratch;
};

std::size_t SplitScratch(std::size_t rows);

// The searches as compiled for one instruction set.
struct SplitKernels {
  const char* name;
  // Tries every cut of each candidate. The cut lies midway between the two ranks that it parts.
  Split (*best)(const SplitSearch&);
  // Tries one cut of each, at its fraction, in [0, 1), of the way from its least to its greatest
  // value in the node.
  Split (*best_at)(const SplitSearch&, const double* fractions);
};

// Those that this machine can run, widest first.
std::vector<SplitKernels> SupportedSplitKernels();

}  // namespace silenced
