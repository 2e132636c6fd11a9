#include "core/statistics/batch.h"

#include <array>
#include <cmath>
#include <memory>
#include <utility>

#include "core/data/error.h"
#include "core/data/fingerprint.h"
#include "core/data/vectorised.h"

namespace silenced {
namespace {

VECTORISED std::uint64_t Pattern(std::span<const double> values) {
  std::vector<char> missing(values.size());
  char* flags = missing.data();
  for (std::size_t i = 0; i < values.size(); ++i) flags[i] = std::isnan(values[i]) ? 1 : 0;
  return HashBytes({missing.data(), missing.size()});
}

// Welford's step for a group whose count goes from `before` to `after`, both at least one.
VECTORISED Factor Step(std::span<const double> values, std::span<const double> origin,
                       std::span<double> mean, double before, double after) {
  const double sign = after - before;
  const double share = sign / after;
  const double length = std::sqrt(before / after);
  std::vector<double> factor(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    const double raw = (values[i] - origin[i]) - mean[i];
    const double deviation = std::isnan(raw) ? 0 : raw;
    mean[i] += share * deviation;
    factor[i] = length * deviation;
  }
  return {sign, std::make_shared<const std::vector<double>>(std::move(factor))};
}

}  // namespace

Factor Batch::Add(std::span<const double> values) {
  ++size_;
  Group& group = groups_[Pattern(values)];
  const auto before = static_cast<double>(group.count++);
  if (before == 0) {
    group.origin.assign(values.begin(), values.end());
    return {};
  }
  group.mean.resize(values.size());
  return Step(values, group.origin, group.mean, before, before + 1);
}

Factor Batch::Remove(std::span<const double> values) {
  const auto found = groups_.find(Pattern(values));
  if (found == groups_.end()) {
    throw Error(ErrorCode::kInternal, "an experiment to remove is not in the statistics");
  }
  --size_;
  Group& group = found->second;
  const auto before = static_cast<double>(group.count--);
  if (before == 1) {
    groups_.erase(found);
    return {};
  }
  return Step(values, group.origin, group.mean, before, before - 1);
}

VECTORISED Batch::Mean Batch::FindMean() const {
  const std::size_t slots = groups_.begin()->second.origin.size();
  Mean mean{std::vector<double>(slots, kMissing), std::vector<double>(slots)};
  std::vector<double> measured(slots);
  for (const auto& entry : groups_) {
    const Group& group = entry.second;
    const auto count = static_cast<double>(group.count);
    const bool moved = !group.mean.empty();
    for (std::size_t i = 0; i < slots; ++i) {
      mean.reference[i] = std::isnan(mean.reference[i]) ? group.origin[i] : mean.reference[i];
      const double relative = (group.origin[i] - mean.reference[i]) + (moved ? group.mean[i] : 0);
      mean.relative[i] += std::isnan(relative) ? 0 : count * relative;
      measured[i] += std::isnan(relative) ? 0 : count;
    }
  }
  for (std::size_t i = 0; i < slots; ++i) mean.relative[i] /= measured[i];
  return mean;
}

VECTORISED std::vector<double> Batch::Mean::Offset(std::span<const double> origin,
                                                   std::span<const double> own,
                                                   double scale) const {
  std::vector<double> offsets(origin.size());
  for (std::size_t i = 0; i < offsets.size(); ++i) {
    const double offset = (origin[i] - reference[i]) + (own.empty() ? 0 : own[i]) - relative[i];
    offsets[i] = std::isnan(offset) ? 0 : scale * offset;
  }
  return offsets;
}

void Batch::ForEachOffset(const std::function<void(Factor)>& take) const {
  if (offsets() == 0) return;
  const Mean mean = FindMean();
  for (const auto& entry : groups_) {
    const Group& group = entry.second;
    take({1, std::make_shared<const std::vector<double>>(mean.Offset(
                 group.origin, group.mean, std::sqrt(static_cast<double>(group.count))))});
  }
}

Batch::GroupName Batch::GroupOf(std::span<const double> values) const {
  const std::uint64_t pattern = Pattern(values);
  return {pattern, groups_.at(pattern).origin};
}

std::map<std::uint64_t, std::vector<double>> Batch::OriginShifts() const {
  const Mean mean = FindMean();
  std::map<std::uint64_t, std::vector<double>> shifts;
  for (const auto& [pattern, group] : groups_) shifts[pattern] = mean.Offset(group.origin, {}, 1);
  return shifts;
}

void Batch::Save(const ByteSink& write) const {
  WriteValue(write, std::uint64_t{groups_.size()});
  for (const auto& [pattern, group] : groups_) {
    WriteValue(write, std::array<std::uint64_t, 3>{pattern, group.count, group.mean.size()});
    write(std::as_bytes(std::span(group.origin)));
    write(std::as_bytes(std::span(group.mean)));
  }
}

void Batch::Load(const ByteSource& read, std::size_t slots) {
  for (auto left = ReadValue<std::uint64_t>(read); left > 0; --left) {
    const auto [pattern, count, means] = ReadValue<std::array<std::uint64_t, 3>>(read);
    Group& group = groups_[pattern];
    group = {count, std::vector<double>(slots), std::vector<double>(means > 0 ? slots : 0)};
    read(std::as_writable_bytes(std::span(group.origin)));
    read(std::as_writable_bytes(std::span(group.mean)));
    size_ += count;
  }
}

}  // namespace silenced
