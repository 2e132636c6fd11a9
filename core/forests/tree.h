#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "core/data/mix.h"
#include "core/forests/split.h"
#include "core/matrix/tiled_matrix.h"

namespace silenced {

// SplitMix64, inline because a node draws more often than it does anything else.
class TreeRandom {
 public:
  explicit TreeRandom(std::uint64_t seed) : state_(Mix(seed)) {}

  std::uint32_t Below(std::size_t bound) {
    return static_cast<std::uint32_t>((Next() >> 24) * bound >> 40);
  }
  // In [0, 1).
  double Uniform() {
    return static_cast<double>(static_cast<std::int64_t>(Next() >> 11)) * 0x1p-53;
  }

 private:
  std::uint64_t Next() { return SplitMix(state_); }

  std::uint64_t state_;
};

struct TreeSettings {
  // How many predictors a node draws. If all are constant there, it draws on until one is not.
  std::size_t candidates = 1;
  // One random cut of each candidate, as in Extra-Trees, in place of its best.
  bool random_cuts = false;
  std::uint32_t depth = std::numeric_limits<std::uint32_t>::max();
};

struct TreeNode : NodeSamples {
  std::uint32_t depth = 0;
  // The index of the left child, which the right one follows. Zero in a leaf.
  std::uint32_t left = 0;
  Split split;

  double mean() const { return static_cast<double>(sum) / static_cast<double>(weight); }
};

// Grows regression trees, one after another, until their leaves are pure or at the greatest depth.
class TreeGrower {
 public:
  // `usable` names the predictors to split on, at least one.
  TreeGrower(const Predictors& predictors, std::vector<std::uint32_t> usable, TreeSettings settings,
             TreeRandom& random, SplitKernels kernels = SupportedSplitKernels().front());
  static std::size_t Bytes(std::size_t predictors, std::size_t rows);

  // Reorders `samples`, which have distinct rows and positive weights. The nodes, root first, last
  // until the next call.
  std::span<const TreeNode> Grow(std::span<TreeSample> samples);

 private:
  // Moves a random one of the predictors from `place` on to `place`.
  std::uint32_t Draw(std::size_t place);
  Split Search(const NodeSamples& node, std::size_t first, std::size_t count);
  Split Choose(const NodeSamples& node);
  Split ChooseForPair(const NodeSamples& node);
  void AddChildren(std::uint32_t index);

  const Predictors& predictors_;
  std::vector<std::uint32_t> pool_;
  TreeSettings settings_;
  TreeRandom& random_;
  SplitKernels kernels_;
  Buffer scratch_;
  std::vector<double> fractions_;
  std::vector<TreeNode> nodes_;
  std::vector<std::uint32_t> pending_;
};

}  // namespace silenced
