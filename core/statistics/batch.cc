#include "core/statistics/batch.h"

#include <array>
#include <cmath>
#include <memory>
#include <utility>

#include "core/data/error.h"
#include "core/data/fingerprint.h"

namespace silenced {
namespace {

std::uint64_t Pattern(std::span<const double> values) {
  std::vector<char> missing(values.size());
  char* flags = missing.data();
  for (std::size_t i = 0; i < values.size(); ++i) flags[i] = std::isnan(values[i]) ? 1 : 0;
  return HashBytes({missing.data(), missing.size()});
}

// Welford's step for a group whose count goes from `before` to `after`, both at least one.
Factor Step(std::span<const double> values, std::span<const double> origin, std::span<double> mean,
            double before, double after) {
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
  Group& group = found->second;
  const auto before = static_cast<double>(group.count--);
  if (before == 1) {
    groups_.erase(found);
    return {};
  }
  return Step(values, group.origin, group.mean, before, before - 1);
}

void Batch::ForEachOffset(const std::function<void(Factor)>& take) const {
  if (offsets() == 0) return;
  const std::size_t slots = groups_.begin()->second.origin.size();
  // Means are taken relative to one measured value of each gene, for the origins' reason.
  std::vector<double> reference(slots, kMissing);
  const std::vector<double> zeros(slots);
  std::vector<double> mean(slots);
  std::vector<double> measured(slots);
  const auto means_of = [&](const Group& group) {
    return group.mean.empty() ? zeros.data() : group.mean.data();
  };

  for (const auto& entry : groups_) {
    const Group& group = entry.second;
    const auto count = static_cast<double>(group.count);
    const double* own = means_of(group);
    for (std::size_t i = 0; i < slots; ++i) {
      reference[i] = std::isnan(reference[i]) ? group.origin[i] : reference[i];
      const double relative = (group.origin[i] - reference[i]) + own[i];
      mean[i] += std::isnan(relative) ? 0 : count * relative;
      measured[i] += std::isnan(relative) ? 0 : count;
    }
  }
  for (std::size_t i = 0; i < slots; ++i) mean[i] /= measured[i];

  for (const auto& entry : groups_) {
    const Group& group = entry.second;
    const double length = std::sqrt(static_cast<double>(group.count));
    const double* own = means_of(group);
    std::vector<double> factor(slots);
    for (std::size_t i = 0; i < slots; ++i) {
      const double offset = (group.origin[i] - reference[i]) + own[i] - mean[i];
      factor[i] = std::isnan(offset) ? 0 : length * offset;
    }
    take({1, std::make_shared<const std::vector<double>>(std::move(factor))});
  }
}

void Batch::Save(const ByteSink& write) const {
  const std::uint64_t count = groups_.size();
  write(std::as_bytes(std::span(&count, 1)));
  for (const auto& [pattern, group] : groups_) {
    const std::array<std::uint64_t, 3> header = {pattern, group.count, group.mean.size()};
    write(std::as_bytes(std::span(header)));
    write(std::as_bytes(std::span(group.origin)));
    write(std::as_bytes(std::span(group.mean)));
  }
}

void Batch::Load(const ByteSource& read, std::size_t slots) {
  std::uint64_t count = 0;
  read(std::as_writable_bytes(std::span(&count, 1)));
  for (; count > 0; --count) {
    std::array<std::uint64_t, 3> header{};
    read(std::as_writable_bytes(std::span(header)));
    Group& group = groups_[header[0]];
    group = {header[1], std::vector<double>(slots), std::vector<double>(header[2] > 0 ? slots : 0)};
    read(std::as_writable_bytes(std::span(group.origin)));
    read(std::as_writable_bytes(std::span(group.mean)));
  }
}

}  // namespace silenced
