#include "core/forests/ensembles.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/forests/tree.h"

namespace silenced {
namespace {

// Maps a range of values to the 32 bits of a sample.
class FixedPoint {
 public:
  explicit FixedPoint(std::span<const double> values) {
    const auto [least, most] = std::ranges::minmax(values);
    least_ = least;
    scale_ = most > least ? 0xffffffff / (most - least) : 1;
  }

  std::uint32_t Encode(double value) const {
    return static_cast<std::uint32_t>((value - least_) * scale_);
  }
  double Decode(double code) const { return least_ + code / scale_; }
  double step() const { return 1 / scale_; }

 private:
  double least_;
  double scale_;
};

// The fall in the sum of squares at each predictor's splits.
class Gains {
 public:
  explicit Gains(std::size_t predictors) : total_(predictors), rising_(predictors) {}

  void Add(std::span<const TreeNode> tree, const FixedPoint& scale) {
    const double unit = scale.step() * scale.step();
    for (const TreeNode& node : tree) {
      if (node.left == 0) continue;
      const double gain = node.split.merit * unit / static_cast<double>(node.weight);
      sum_ += gain;
      total_[node.split.predictor] += gain;
      rising_[node.split.predictor] +=
          std::copysign(gain, tree[node.left + 1].mean() - tree[node.left].mean());
    }
  }

  // Added in the order of the splits, which that of the predictors does not change.
  double sum() const { return sum_; }

  std::vector<double> Signed(double factor) const {
    std::vector<double> result(total_.size());
    for (std::size_t i = 0; i < result.size(); ++i) {
      result[i] = std::copysign(total_[i] * factor, rising_[i]);
    }
    return result;
  }

 private:
  std::vector<double> total_;
  std::vector<double> rising_;
  double sum_ = 0;
};

std::size_t AtLeastOne(double count) {
  return std::max<std::size_t>(1, static_cast<std::size_t>(count));
}

void Bootstrap(std::span<std::uint8_t> weights, TreeRandom& random) {
  std::ranges::fill(weights, 0);
  for (std::size_t i = 0; i < weights.size(); ++i) {
    std::uint8_t& weight = weights[random.Below(weights.size())];
    if (weight < TreeSample::kMostWeight) ++weight;
  }
}

// Gives `count` rows no weight.
void HoldOut(std::span<std::uint8_t> weights, std::size_t count, TreeRandom& random) {
  std::ranges::fill(weights, 1);
  while (count > 0) count -= std::exchange(weights[random.Below(weights.size())], 0);
}

// The rows that have weight, written to the start of `samples`.
std::span<TreeSample> Collect(std::span<const std::uint8_t> weights, std::span<const double> target,
                              const FixedPoint& scale, std::span<TreeSample> samples) {
  std::size_t count = 0;
  for (std::uint32_t row = 0; row < weights.size(); ++row) {
    samples[count] = {row, weights[row], scale.Encode(target[row])};
    count += weights[row] > 0 ? 1 : 0;
  }
  return samples.first(count);
}

const TreeNode& LeafOf(std::span<const TreeNode> tree, const Predictors& predictors,
                       std::uint32_t row) {
  const TreeNode* node = tree.data();
  while (node->left != 0) {
    const bool right = predictors.Ranks(node->split.predictor)[row] > node->split.cut;
    node = &tree[node->left + (right ? 1 : 0)];
  }
  return *node;
}

}  // namespace

std::size_t EnsembleBytes(std::size_t predictors, std::size_t rows) {
  return TreeGrower::Bytes(predictors, rows) + (5 * predictors + 3 * rows) * sizeof(double);
}

std::vector<double> FitForest(const Regression& regression, const ForestSettings& settings) {
  const std::span<const double> target = regression.target;
  const auto usable = static_cast<double>(regression.usable.size());
  TreeRandom random(regression.seed);
  TreeGrower grower(regression.predictors, regression.usable,
                    {.candidates = AtLeastOne(settings.all_candidates ? usable : std::sqrt(usable)),
                     .random_cuts = settings.extra},
                    random);
  const FixedPoint scale(target);
  std::vector<std::uint8_t> weights(target.size(), 1);
  std::vector<TreeSample> samples(target.size());
  Gains gains(regression.predictors.count());
  for (std::size_t i = 0; i < settings.trees; ++i) {
    regression.check();
    if (!settings.extra) Bootstrap(weights, random);
    gains.Add(grower.Grow(Collect(weights, target, scale, samples)), scale);
  }
  const double squares = std::inner_product(target.begin(), target.end(), target.begin(), 0.0);
  return gains.Signed(1 / (squares * static_cast<double>(settings.trees)));
}

std::vector<double> FitBoosting(const Regression& regression, const BoostingSettings& settings) {
  const std::size_t rows = regression.target.size();
  const auto usable = static_cast<double>(regression.usable.size());
  TreeRandom random(regression.seed);
  TreeGrower grower(
      regression.predictors, regression.usable,
      {.candidates = AtLeastOne(settings.candidates * usable), .depth = settings.depth}, random);
  std::vector<double> residuals(regression.target.begin(), regression.target.end());
  std::vector<std::uint8_t> weights(rows);
  std::vector<TreeSample> samples(rows);
  Gains gains(regression.predictors.count());
  // The latest trees' falls in the held-out sum of squares.
  std::vector<double> improvements(settings.window);
  std::size_t trees = 0;
  while (trees < settings.trees) {
    regression.check();
    HoldOut(weights, rows - AtLeastOne(settings.rows * static_cast<double>(rows)), random);
    const FixedPoint scale(residuals);
    const std::span<const TreeNode> tree = grower.Grow(Collect(weights, residuals, scale, samples));
    gains.Add(tree, scale);
    double improvement = 0;
    for (std::uint32_t row = 0; row < rows; ++row) {
      const double step =
          settings.rate * scale.Decode(LeafOf(tree, regression.predictors, row).mean());
      if (weights[row] == 0) improvement += step * (2 * residuals[row] - step);
      residuals[row] -= step;
    }
    improvements[trees++ % settings.window] = improvement;
    if (trees >= settings.window &&
        std::accumulate(improvements.begin(), improvements.end(), 0.0) < 0) {
      break;
    }
  }
  return gains.Signed(gains.sum() > 0 ? 1 / gains.sum() : 0);
}

}  // namespace silenced
