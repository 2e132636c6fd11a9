#include "core/association/ranks.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/data/parallel.h"
#include "core/matrix/kernels.h"

namespace silenced {
namespace {

// Counts, for each of the `own` values, the `others` that are smaller and that are no larger.
VECTORISED void CountBelow(std::span<const double> others, const double* own, std::int64_t* below,
                           std::int64_t* up_to) {
  constexpr std::size_t kLanes = 8;
  std::int64_t smaller[kLanes] = {};
  std::int64_t no_larger[kLanes] = {};
  for (const double other : others) {
#pragma omp simd
    for (std::size_t i = 0; i < kLanes; ++i) {
      smaller[i] += other < own[i] ? 1 : 0;
      no_larger[i] += other <= own[i] ? 1 : 0;
    }
  }
  std::copy_n(smaller, kLanes, below);
  std::copy_n(no_larger, kLanes, up_to);
}

// A sort mispredicts half of its comparisons. So values are dealt into buckets of equal width, and
// then ranked by counting within a few neighbouring buckets, which takes no branches.
class Ranker {
 public:
  void Rank(std::span<const double> column, std::span<const std::uint32_t> members,
            std::span<BatchRank> ranks) {
    Deal(column, members);
    const auto total = static_cast<std::uint32_t>(members.size());
    for (std::uint32_t first = 0; first < total;) {
      const std::uint32_t from = Start(first);
      if (End(first) - from > kCrowded) {
        first = RankBySorting(column, from, End(first), ranks);
        continue;
      }
      std::uint32_t last = std::min(first + kAbreast, total) - 1;
      if (End(last) - Start(last) > kCrowded) last = Start(last) - 1;
      std::int64_t below[kAbreast];
      std::int64_t up_to[kAbreast];
      CountBelow({&values_[from], End(last) - from}, &values_[first], below, up_to);
      for (std::size_t i = 0; first <= last; ++i, ++first) {
        ranks[order_[first]] = {static_cast<std::uint32_t>(from + below[i]),
                                static_cast<std::uint32_t>(up_to[i] - below[i]), total};
      }
    }
  }

 private:
  static constexpr std::uint32_t kAbreast = 8;
  // Counting is quadratic, so a larger bucket is sorted.
  static constexpr std::uint32_t kCrowded = 256;

  // The bounds of the bucket that holds a place.
  std::uint32_t Start(std::size_t place) const { return starts_[buckets_[place]]; }
  std::uint32_t End(std::size_t place) const { return starts_[buckets_[place] + 1]; }

  void Deal(std::span<const double> column, std::span<const std::uint32_t> members) {
    const std::size_t count = members.size();
    double low = column[members[0]];
    double high = low;
    for (const std::uint32_t member : members) {
      low = std::min(low, column[member]);
      high = std::max(high, column[member]);
    }
    const double scale = high - low > 1e-200 ? static_cast<double>(count) / (high - low) : 0;
    const auto bucket_of = [&](double value) {
      return static_cast<std::uint32_t>((value - low) * scale);
    };
    starts_.assign(count + 2, 0);
    for (const std::uint32_t member : members) ++starts_[bucket_of(column[member])];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    values_.resize(count + kAbreast);
    order_.resize(count);
    buckets_.resize(count);
    for (const std::uint32_t member : members) {
      const std::uint32_t bucket = bucket_of(column[member]);
      const std::uint32_t place = --starts_[bucket];
      values_[place] = column[member];
      order_[place] = member;
      buckets_[place] = bucket;
    }
  }

  // Returns `end`.
  std::uint32_t RankBySorting(std::span<const double> column, std::uint32_t from, std::uint32_t end,
                              std::span<BatchRank> ranks) {
    const auto smaller = [&](std::uint32_t a, std::uint32_t b) { return column[a] < column[b]; };
    // The zeros of sparse data need no sorting.
    if (!std::is_sorted(order_.begin() + from, order_.begin() + end, smaller)) {
      std::sort(order_.begin() + from, order_.begin() + end, smaller);
    }
    while (from < end) {
      std::uint32_t next = from + 1;
      while (next < end && !smaller(order_[from], order_[next])) ++next;
      const BatchRank rank{from, next - from, static_cast<std::uint32_t>(order_.size())};
      for (; from < next; ++from) ranks[order_[from]] = rank;
    }
    return end;
  }

  std::vector<std::uint32_t> starts_;
  // By place, in order of buckets.
  std::vector<double> values_;
  std::vector<std::uint32_t> order_;
  std::vector<std::uint32_t> buckets_;
};

VECTORISED void CentreRanks(std::span<const BatchRank> ranks, double* out) {
  double squares = 0;
  for (std::size_t i = 0; i < ranks.size(); ++i) out[i] = ranks[i].quantile() - 0.5;
#pragma omp simd reduction(+ : squares)
  for (std::size_t i = 0; i < ranks.size(); ++i) squares += out[i] * out[i];
  const double scale = 1 / std::sqrt(squares);
  for (std::size_t i = 0; i < ranks.size(); ++i) out[i] *= scale;
}

}  // namespace

BatchMembers MembersOfBatches(const Problem& problem) {
  const std::vector<std::uint32_t> batches = problem.Batches();
  BatchMembers members(problem.experiments() - problem.dof());
  for (std::uint32_t i = 0; i < batches.size(); ++i) members[batches[i]].push_back(i);
  return members;
}

void RankColumns(const Standardised& data, const BatchMembers& batches, Run& run, double share,
                 const std::function<void(std::size_t, std::span<const BatchRank>)>& take) {
  const std::size_t columns = data.genes().size();
  const std::size_t tasks = TilesFor(columns);
  ParallelFor(tasks, columns * data.experiments() * 16, [&](std::size_t task) {
    run.Advance(share / static_cast<double>(tasks));
    Ranker ranker;
    std::vector<BatchRank> ranks(data.experiments());
    for (std::size_t i = task * kTile; i < std::min(columns, (task + 1) * kTile); ++i) {
      for (const auto& members : batches) ranker.Rank(data.Column(i), members, ranks);
      take(i, ranks);
    }
  });
}

void ReplaceByRanks(Standardised& data, const BatchMembers& batches, Run& run, double share) {
  RankColumns(data, batches, run, share, [&](std::size_t column, std::span<const BatchRank> ranks) {
    CentreRanks(ranks, data.data() + column * data.experiments());
  });
}

}  // namespace silenced
