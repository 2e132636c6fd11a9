#include "core/forests/tree.h"

#include <algorithm>
#include <utility>

namespace silenced {
namespace {

bool IsPure(std::span<const TreeSample> samples) {
  return std::ranges::all_of(samples,
                             [&](TreeSample other) { return other.value() == samples[0].value(); });
}

NodeSamples AddUp(std::span<TreeSample> samples) {
  NodeSamples node{samples};
  for (const TreeSample sample : samples) {
    node.weight += sample.weight();
    node.sum += std::int64_t{sample.weight()} * sample.value();
  }
  return node;
}

}  // namespace

TreeGrower::TreeGrower(const Predictors& predictors, std::vector<std::uint32_t> usable,
                       TreeSettings settings, TreeRandom& random, SplitKernels kernels)
    : predictors_(predictors),
      pool_(std::move(usable)),
      settings_(settings),
      random_(random),
      kernels_(kernels),
      scratch_(SplitScratch(predictors.rows())),
      fractions_(settings.candidates) {
  nodes_.reserve(2 * predictors.rows());
}

std::size_t TreeGrower::Bytes(std::size_t predictors, std::size_t rows) {
  return (SplitScratch(rows) + 2 * predictors + rows) * sizeof(double) +
         2 * rows * sizeof(TreeNode);
}

std::uint32_t TreeGrower::Draw(std::size_t place) {
  std::swap(pool_[place], pool_[place + random_.Below(pool_.size() - place)]);
  return pool_[place];
}

Split TreeGrower::Search(const NodeSamples& node, std::size_t first, std::size_t count) {
  const SplitSearch search{predictors_, node, {&pool_[first], count}, scratch_.data()};
  if (!settings_.random_cuts) return kernels_.best(search);
  for (std::size_t i = 0; i < count; ++i) fractions_[i] = random_.Uniform();
  return kernels_.best_at(search, fractions_.data());
}

// A third of all nodes. Every predictor that parts the two is as good, so the first drawn wins.
Split TreeGrower::ChooseForPair(const NodeSamples& node) {
  const TreeSample one = node.samples[0];
  const TreeSample other = node.samples[1];
  for (std::size_t place = 0; place < pool_.size(); ++place) {
    const std::uint32_t predictor = Draw(place);
    const std::uint32_t first = predictors_.Ranks(predictor)[one.row()];
    const std::uint32_t second = predictors_.Ranks(predictor)[other.row()];
    if (first == second) continue;
    const double gap = static_cast<double>(one.value()) - other.value();
    return {gap * gap * one.weight() * other.weight(), predictor, (first + second) / 2};
  }
  return {};
}

Split TreeGrower::Choose(const NodeSamples& node) {
  if (node.samples.size() == 2) return ChooseForPair(node);
  // In random order even if all are drawn, which makes ties fair.
  for (std::size_t place = 0; place < settings_.candidates; ++place) Draw(place);
  const Split split = Search(node, 0, settings_.candidates);
  if (split.merit >= 0) return split;
  for (std::size_t place = settings_.candidates; place < pool_.size(); ++place) {
    const RankColumn ranks = predictors_.Ranks(Draw(place));
    const std::uint32_t first = ranks[node.samples[0].row()];
    const auto differs = [&](TreeSample sample) { return ranks[sample.row()] != first; };
    if (std::ranges::any_of(node.samples, differs)) return Search(node, place, 1);
  }
  return split;
}

void TreeGrower::AddChildren(std::uint32_t index) {
  TreeNode& node = nodes_[index];
  const RankColumn ranks = predictors_.Ranks(node.split.predictor);
  const std::uint32_t cut = node.split.cut;
  const std::span<TreeSample> samples = node.samples;
  std::size_t count = 0;
  NodeSamples left;
  // With no branch, since the side is unpredictable.
  for (TreeSample& place : samples) {
    const TreeSample sample = place;
    const std::uint32_t goes_left = ranks[sample.row()] <= cut ? 1 : 0;
    place = std::exchange(samples[count], sample);
    count += goes_left;
    const std::int64_t weight = sample.weight() & -goes_left;
    left.weight += weight;
    left.sum += weight * sample.value();
  }
  left.samples = samples.first(count);
  const NodeSamples right{samples.subspan(count), node.weight - left.weight, node.sum - left.sum};
  const std::uint32_t depth = node.depth + 1;
  node.left = static_cast<std::uint32_t>(nodes_.size());
  for (const NodeSamples& child : {left, right}) {
    if (depth < settings_.depth && child.samples.size() > 1) {
      pending_.push_back(static_cast<std::uint32_t>(nodes_.size()));
    }
    nodes_.push_back({child, depth});
  }
}

std::span<const TreeNode> TreeGrower::Grow(std::span<TreeSample> samples) {
  nodes_.assign(1, {AddUp(samples)});
  pending_.assign(1, 0);
  while (!pending_.empty()) {
    const std::uint32_t index = pending_.back();
    pending_.pop_back();
    TreeNode& node = nodes_[index];
    if (IsPure(node.samples)) continue;
    node.split = Choose(node);
    if (node.split.merit >= 0) AddChildren(index);
  }
  return nodes_;
}

}  // namespace silenced
