#include "core/resampling/design.h"

#include <algorithm>

namespace silenced {

Design::Design(const Problem& problem)
    : batches_(problem.experiments() - problem.dof()), experiments_(problem.experiments()) {
  constexpr std::size_t kManyBatches = 10;
  constexpr std::size_t kSmallBatchesInAll = 20;
  for (std::uint32_t row = 0; const std::uint32_t batch : problem.Batches()) {
    batches_[batch].push_back(row++);
  }
  const auto small = [&](const ExperimentRows& rows) {
    return rows.size() > 1 && rows.size() * kSmallBatchesInAll <= experiments_;
  };
  const auto count = std::count_if(batches_.begin(), batches_.end(), small);
  const bool many = static_cast<std::size_t>(count) >= kManyBatches;
  for (std::size_t batch = 0; batch < batches_.size(); ++batch) {
    (many && small(batches_[batch]) ? whole_ : split_).push_back(batch);
  }
}

std::size_t Design::units() const {
  std::size_t count = whole_.size();
  for (const std::size_t batch : split_) count += batches_[batch].size();
  return count;
}

ExperimentRows Design::Resample(PortableRandom random) const {
  ExperimentRows drawn;
  for (std::size_t i = 0; i < whole_.size(); ++i) {
    const ExperimentRows& rows = batches_[whole_[random.Below(whole_.size())]];
    drawn.insert(drawn.end(), rows.begin(), rows.end());
  }
  bool varies = !whole_.empty();
  for (const std::size_t batch : split_) {
    const ExperimentRows& rows = batches_[batch];
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const std::uint32_t row = rows[random.Below(rows.size())];
      varies |= i > 0 && row != drawn.back();
      drawn.push_back(row);
    }
  }
  // An empty network would hide all that chance does in its shuffle.
  if (!varies) return Resample(random);
  std::sort(drawn.begin(), drawn.end());
  return drawn;
}

std::vector<std::uint32_t> Design::Deal(std::size_t folds, PortableRandom random) const {
  std::vector<std::uint32_t> fold_of(experiments_);
  std::size_t dealt = 0;
  const auto next = [&] { return static_cast<std::uint32_t>(dealt++ % folds); };
  for (const std::uint32_t i : random.Permutation(static_cast<std::uint32_t>(whole_.size()))) {
    const std::uint32_t fold = next();
    for (const std::uint32_t row : batches_[whole_[i]]) fold_of[row] = fold;
  }
  for (const std::size_t batch : split_) {
    const ExperimentRows& rows = batches_[batch];
    for (const std::uint32_t i : random.Permutation(static_cast<std::uint32_t>(rows.size()))) {
      fold_of[rows[i]] = next();
    }
  }
  return fold_of;
}

}  // namespace silenced
