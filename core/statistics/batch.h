#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <vector>

#include "core/matrix/sweep.h"
#include "core/statistics/bytes.h"

namespace silenced {

// The means of one batch. A missing value counts as its gene's mean, so it moves whenever the mean
// does. Experiments that measured the same genes therefore form a group with a mean of its own,
// and the batch's scatter is that within the groups plus one factor for each group's offset.
class Batch {
 public:
  // Each takes one value a slot, NaN where missing. It returns the change in the scatter within
  // groups, with null values if there is none.
  Factor Add(std::span<const double> values);
  // Requires values that were added.
  Factor Remove(std::span<const double> values);

  // Produces the factors of the scatter between groups.
  void ForEachOffset(const std::function<void(Factor)>& take) const;
  std::size_t offsets() const { return groups_.size() > 1 ? groups_.size() : 0; }

  std::size_t groups() const { return groups_.size(); }
  std::size_t size() const { return size_; }

  struct GroupName {
    std::uint64_t pattern;
    std::span<const double> origin;
  };
  // Requires values that were added.
  GroupName GroupOf(std::span<const double> values) const;
  // By pattern: each group's origin less the batch's mean, and zero where it is missing.
  std::map<std::uint64_t, std::vector<double>> OriginShifts() const;

  void Save(const ByteSink& write) const;
  void Load(const ByteSource& read, std::size_t slots);

 private:
  struct Group {
    std::uint64_t count = 0;
    // The group's first experiment. Subtracting it keeps a small variance exact beside a large
    // mean.
    std::vector<double> origin;
    // Relative to the origin; empty until there is a second experiment.
    std::vector<double> mean;
  };

  // The batch's mean is reference + relative. The reference is one measured value of each gene,
  // for the origins' reason.
  struct Mean {
    std::vector<double> reference;
    std::vector<double> relative;

    // origin + own - mean, times `scale`; zero where the origin is missing. `own` may be empty.
    std::vector<double> Offset(std::span<const double> origin, std::span<const double> own,
                               double scale) const;
  };
  Mean FindMean() const;

  std::size_t size_ = 0;
  // By a hash of the missing slots.
  std::map<std::uint64_t, Group> groups_;
};

}  // namespace silenced
