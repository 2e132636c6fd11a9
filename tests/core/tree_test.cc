#include "core/forests/tree.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>
#include <tuple>
#include <utility>
#include <vector>

namespace silenced {
namespace {

// Predictors that are distinct, coarse or mostly zero, and weighted samples of most of every
// `step`th row. Nodes with few of the rows are sorted, and those with many are tallied.
struct TreeInput {
  TreeInput(std::uint32_t rows, std::uint32_t count, std::uint32_t step = 1)
      : columns(count), usable(count) {
    std::mt19937 random(rows);
    std::iota(usable.begin(), usable.end(), 0);
    for (std::uint32_t i = 0; i < count; ++i) {
      for (std::uint32_t row = 0; row < rows; ++row) {
        const double value = std::normal_distribution<double>()(random);
        const double kinds[] = {std::max(value, 1.0), std::round(value), value};
        columns[i].push_back(kinds[i % 3]);
      }
      starts.push_back(columns[i].data());
    }
    for (std::uint32_t row = 0; row < rows; row += step) {
      const std::uint32_t weight = row == 0 ? TreeSample::kMostWeight : random() % 4;
      if (weight > 0) samples.emplace_back(row, weight, row % 7 == 0 ? 0 : random());
    }
  }

  std::vector<std::vector<double>> columns;
  std::vector<const double*> starts;
  std::vector<std::uint32_t> usable;
  std::vector<TreeSample> samples;
};

double SumOfSquares(std::span<const TreeSample> samples) {
  double weight = 0;
  double sum = 0;
  for (const TreeSample sample : samples) {
    weight += sample.weight();
    sum += static_cast<double>(sample.weight()) * sample.value();
  }
  double squares = 0;
  for (const TreeSample sample : samples) {
    const double deviation = sample.value() - sum / weight;
    squares += sample.weight() * deviation * deviation;
  }
  return squares;
}

// Negative if the threshold parts nothing.
double GainAt(std::span<const TreeSample> samples, std::span<const double> column, double at) {
  std::vector<TreeSample> sides[2];
  for (const TreeSample sample : samples) sides[column[sample.row()] > at].push_back(sample);
  if (sides[0].empty() || sides[1].empty()) return -1;
  return SumOfSquares(samples) - SumOfSquares(sides[0]) - SumOfSquares(sides[1]);
}

double ExhaustiveGain(std::span<const TreeSample> samples, const TreeInput& input) {
  double best = -1;
  for (const std::vector<double>& column : input.columns) {
    for (const TreeSample at : samples) {
      best = std::max(best, GainAt(samples, column, column[at.row()]));
    }
  }
  return best;
}

std::pair<double, double> RangeIn(std::span<const TreeSample> samples,
                                  std::span<const double> column) {
  std::vector<double> values;
  for (const TreeSample sample : samples) values.push_back(column[sample.row()]);
  const auto [least, most] = std::ranges::minmax(values);
  return {least, most};
}

// Runs once for each instruction set that this machine has.
class Trees : public testing::TestWithParam<SplitKernels> {};

INSTANTIATE_TEST_SUITE_P(EachTarget, Trees, testing::ValuesIn(SupportedSplitKernels()),
                         [](const auto& test) { return test.param.name; });

TEST_P(Trees, EverySplitIsTheBestOfAnExhaustiveSearch) {
  for (const std::uint32_t rows : {2, 3, 5, 11, 22, 23, 45, 90, 180, 400, 900, 2000}) {
    TreeInput input(rows, 1 + rows % 19, rows > 400 ? 4 : 1);
    const Predictors predictors(input.starts, rows);
    TreeRandom random(1);
    TreeGrower grower(predictors, input.usable, {.candidates = input.usable.size()}, random,
                      GetParam());
    const std::span<const TreeNode> tree = grower.Grow(input.samples);
    for (const TreeNode& node : tree) {
      const double squares = SumOfSquares(node.samples);
      const double best = ExhaustiveGain(node.samples, input);
      ASSERT_EQ(node.left == 0, squares == 0 || best == -1) << rows;
      if (node.left == 0) continue;
      const std::vector<double>& column = input.columns[node.split.predictor];
      const double below = RangeIn(tree[node.left].samples, column).second;
      EXPECT_LT(below, RangeIn(tree[node.left + 1].samples, column).first);
      EXPECT_NEAR(GainAt(node.samples, column, below), best, 1e-9 * squares);
      EXPECT_NEAR(node.split.merit / static_cast<double>(node.weight), best, 1e-9 * squares);
    }
  }
}

TEST_P(Trees, RandomCutsGainWhatPlainSumsGive) {
  TreeInput input(70, 11);
  const Predictors predictors(input.starts, 70);
  TreeRandom random(1);
  TreeGrower grower(predictors, input.usable, {.depth = 1}, random, GetParam());
  const NodeSamples root = grower.Grow(input.samples)[0];
  Buffer scratch(SplitScratch(70));
  for (int round = 0; round < 50; ++round) {
    std::vector<double> fractions;
    double best = -1;
    for (const std::vector<double>& column : input.columns) {
      const auto [least, most] = RangeIn(root.samples, column);
      fractions.push_back(random.Uniform());
      best =
          std::max(best, GainAt(root.samples, column, least + fractions.back() * (most - least)));
    }
    const Split split =
        GetParam().best_at({predictors, root, input.usable, scratch.data()}, fractions.data());
    EXPECT_NEAR(split.merit / static_cast<double>(root.weight), best, 1e-9 * best);
  }
}

TEST_P(Trees, AreTheSameOnEveryInstructionSet) {
  const auto grow = [](const SplitKernels& kernels, bool random_cuts) {
    TreeInput input(5000, 30);
    const Predictors predictors(input.starts, 5000);
    TreeRandom random(1);
    TreeGrower grower(predictors, input.usable, {11, random_cuts}, random, kernels);
    std::vector<std::tuple<double, std::uint32_t, std::uint32_t>> splits;
    for (const TreeNode& node : grower.Grow(input.samples)) {
      splits.emplace_back(node.split.merit, node.split.predictor, node.split.cut);
    }
    return splits;
  };
  for (const bool random_cuts : {false, true}) {
    EXPECT_EQ(grow(GetParam(), random_cuts), grow(SupportedSplitKernels().back(), random_cuts));
  }
}

}  // namespace
}  // namespace silenced
