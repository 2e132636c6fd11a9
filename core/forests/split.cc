#include "core/forests/split.h"

#include <algorithm>
#include <array>
#include <bit>
#include <string_view>
#include <utility>

#include "core/matrix/kernels.h"

// Highway includes this file again for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/forests/split.cc"
#define HWY_DISABLED_TARGETS (HWY_SSE4 | HWY_SSSE3)
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "core/forests/sorting-inl.h"

HWY_BEFORE_NAMESPACE();
namespace silenced::HWY_NAMESPACE::lanes {

using BitsTag = hn::RebindToUnsigned<Tag>;
using Bits = hn::Vec<BitsTag>;
template <typename T>
using PerLane = std::array<T, kLanes>;

// Keys are sorted as doubles, which every instruction set can order. This makes them normal ones.
constexpr std::uint64_t kKeyBase = std::uint64_t{1} << 52;

// The bits of `mask`, which lie below bit 52, as a number.
HWY_INLINE Vector Field(Bits bits, std::uint64_t mask) {
  const Vector offset = hn::Set(Tag(), 0x1p52);
  const Bits field = hn::And(bits, hn::Set(BitsTag(), mask));
  return hn::Sub(hn::Or(hn::BitCast(Tag(), field), offset), offset);
}

// Lanes past the last candidate repeat it.
HWY_INLINE std::uint32_t Candidate(const SplitSearch& search, std::size_t index) {
  return search.candidates[std::min(index, search.candidates.size() - 1)];
}

// `excess` is the left side's sum of deviations from the node's mean, times the node's weight.
HWY_INLINE Vector Merit(Vector excess, Vector left, Vector weight) {
  return hn::Div(hn::Mul(excess, excess), hn::Mul(left, hn::Sub(weight, left)));
}

HWY_INLINE PerLane<RankColumn> RanksFrom(const SplitSearch& search, std::size_t first) {
  PerLane<RankColumn> columns;
  for (std::size_t lane = 0; lane < kLanes; ++lane) {
    columns[lane] = search.predictors.Ranks(Candidate(search, first + lane));
  }
  return columns;
}

// Each lane's best merit, and the ranks on both sides of that cut.
struct Cuts {
  Vector merit;
  Vector below;
  Vector above;
};

HWY_INLINE void FillKeys(const SplitSearch& search, std::size_t first, double* HWY_RESTRICT keys) {
  const PerLane<RankColumn> columns = RanksFrom(search, first);
  for (const TreeSample sample : search.node.samples) {
    const std::uint64_t rest = sample.without_row() + kKeyBase;
    for (const RankColumn& ranks : columns) {
      const std::uint64_t rank = ranks[sample.row()];
      *keys++ = std::bit_cast<double>(rest + (rank << TreeSample::kRowShift));
    }
  }
}

HWY_INLINE Vector RankOf(Vector key) {
  const Bits bits = hn::Sub(hn::BitCast(BitsTag(), key), hn::Set(BitsTag(), kKeyBase));
  return Field(hn::ShiftRight<TreeSample::kRowShift>(bits), Predictors::kMostRows - 1);
}

HWY_INLINE Cuts ScanSorted(const NodeSamples& node, const double* keys) {
  const Tag tag;
  const Vector weight = hn::Set(tag, static_cast<double>(node.weight));
  const Vector sum = hn::Set(tag, static_cast<double>(node.sum));
  const Vector rank_bits =
      hn::BitCast(tag, hn::Set(BitsTag(), ~std::uint64_t{0} << TreeSample::kRowShift));
  Vector key = hn::Load(tag, keys);
  Vector left = hn::Zero(tag);
  Vector excess = hn::Zero(tag);
  Cuts best{hn::Set(tag, -1), key, key};
  for (std::size_t i = 1; i < node.samples.size(); ++i) {
    const Vector next = hn::Load(tag, keys + i * kLanes);
    const Bits bits = hn::BitCast(BitsTag(), key);
    const Vector own =
        Field(hn::ShiftRight<TreeSample::kWeightShift>(bits), TreeSample::kMostWeight);
    left = hn::Add(left, own);
    excess = hn::Add(excess, hn::Mul(own, hn::Sub(hn::Mul(Field(bits, 0xffffffff), weight), sum)));
    const auto parted = hn::Lt(key, hn::And(next, rank_bits));
    const Vector merit = hn::IfThenElse(parted, Merit(excess, left, weight), hn::Set(tag, -1));
    const auto better = hn::Gt(merit, best.merit);
    best = {hn::Max(merit, best.merit), hn::IfThenElse(better, key, best.below),
            hn::IfThenElse(better, next, best.above)};
    key = next;
  }
  return {best.merit, RankOf(best.below), RankOf(best.above)};
}

HWY_INLINE Cuts CutsBySorting(const SplitSearch& search, std::size_t first) {
  FillKeys(search, first, search.scratch);
  Sort(search.scratch, search.node.samples.size());
  return ScanSorted(search.node, search.scratch);
}

// A tally holds the weight of one rank's samples from this bit up, and their sum below it.
constexpr int kTallyShift = 48;
// How many tallies can be scanned in the time that sorting spends on one sample.
constexpr std::size_t kLevelsPerSample = 4;

HWY_INLINE std::uint32_t MostLevels(const Predictors& predictors,
                                    std::span<const std::uint32_t> candidates) {
  std::uint32_t most = 0;
  for (const std::uint32_t one : candidates) most = std::max(most, predictors.Levels(one));
  return most;
}

// A pass over every rank beats sorting if the node is large, or the predictors are mostly ties.
HWY_INLINE bool TalliesPay(const SplitSearch& search) {
  const std::size_t count = search.node.samples.size();
  return count > kBlock && search.node.weight < (1 << (64 - kTallyShift)) &&
         MostLevels(search.predictors, search.candidates) < kLevelsPerSample * count;
}

HWY_INLINE void FillTallies(const SplitSearch& search, std::size_t first,
                            double* HWY_RESTRICT tallies) {
  const PerLane<RankColumn> columns = RanksFrom(search, first);
  for (const TreeSample sample : search.node.samples) {
    const std::uint64_t own = sample.weight() * (std::uint64_t{1} << kTallyShift | sample.value());
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      double& tally = tallies[columns[lane][sample.row()] * kLanes + lane];
      tally = std::bit_cast<double>(std::bit_cast<std::uint64_t>(tally) + own);
    }
  }
}

HWY_INLINE Cuts ScanTallies(const NodeSamples& node, const double* tallies, std::size_t levels) {
  const Tag tag;
  const Vector weight = hn::Set(tag, static_cast<double>(node.weight));
  const Vector sum = hn::Set(tag, static_cast<double>(node.sum));
  Bits total = hn::Zero(BitsTag());
  Vector rank = hn::Zero(tag);
  Vector best_left = hn::Zero(tag);
  Cuts best{hn::Set(tag, -1), rank, rank};
  for (std::size_t i = 0; i + 1 < levels; ++i) {
    total = hn::Add(total, hn::BitCast(BitsTag(), hn::Load(tag, tallies + i * kLanes)));
    const Vector left = Field(hn::ShiftRight<kTallyShift>(total), 0xffff);
    const Vector left_sum = Field(total, (std::uint64_t{1} << kTallyShift) - 1);
    const Vector excess = hn::Sub(hn::Mul(left_sum, weight), hn::Mul(sum, left));
    // With an empty side this is 0 / 0, which is never better.
    const Vector merit = Merit(excess, left, weight);
    const auto better = hn::Gt(merit, best.merit);
    best.merit = hn::IfThenElse(better, merit, best.merit);
    best.below = hn::IfThenElse(better, rank, best.below);
    best_left = hn::IfThenElse(better, left, best_left);
    rank = hn::Add(rank, hn::Set(tag, 1));
    best.above = hn::IfThenElse(hn::Eq(left, best_left), rank, best.above);
  }
  return best;
}

HWY_INLINE Cuts CutsByTallying(const SplitSearch& search, std::size_t first) {
  const std::size_t count = std::min(kLanes, search.candidates.size() - first);
  const std::size_t levels = MostLevels(search.predictors, search.candidates.subspan(first, count));
  std::fill_n(search.scratch, levels * kLanes, 0.0);
  FillTallies(search, first, search.scratch);
  return ScanTallies(search.node, search.scratch, levels);
}

HWY_INLINE PerLane<double> Spill(Vector vector) {
  PerLane<double> values;
  hn::StoreU(vector, Tag(), values.data());
  return values;
}

// The best merit of each lane so far, and which candidate has it.
class Leaders {
 public:
  HWY_INLINE Leaders() : merit_(hn::Set(Tag(), -1)), index_(hn::Zero(Tag())) {}

  // Returns the lanes that the candidates from `first` on have taken over.
  HWY_INLINE auto Enter(Vector merit, std::size_t first) {
    const auto better = hn::Gt(merit, merit_);
    merit_ = hn::Max(merit, merit_);
    const Vector index = hn::Add(hn::Iota(Tag(), 0), hn::Set(Tag(), static_cast<double>(first)));
    index_ = hn::IfThenElse(better, index, index_);
    return better;
  }

  // The greatest merit, and the first candidate that has it.
  HWY_INLINE std::pair<double, std::size_t> Winner() const {
    const Vector most = hn::MaxOfLanes(Tag(), merit_);
    const Vector tied = hn::IfThenElse(hn::Eq(merit_, most), index_, hn::Set(Tag(), 0x1p40));
    return {hn::GetLane(most),
            static_cast<std::uint32_t>(hn::GetLane(hn::MinOfLanes(Tag(), tied)))};
  }

 private:
  Vector merit_;
  Vector index_;
};

Split Best(const SplitSearch& search) {
  const bool tally = TalliesPay(search);
  Leaders leaders;
  Vector below = hn::Zero(Tag());
  Vector above = below;
  for (std::size_t first = 0; first < search.candidates.size(); first += kLanes) {
    const Cuts cuts = tally ? CutsByTallying(search, first) : CutsBySorting(search, first);
    const auto better = leaders.Enter(cuts.merit, first);
    below = hn::IfThenElse(better, cuts.below, below);
    above = hn::IfThenElse(better, cuts.above, above);
  }
  const auto [merit, index] = leaders.Winner();
  return {merit, search.candidates[index],
          static_cast<std::uint32_t>(Spill(hn::Add(below, above))[index % kLanes]) / 2};
}

HWY_INLINE void FillValues(const SplitSearch& search, std::size_t first, double* HWY_RESTRICT out) {
  PerLane<const double*> columns;
  for (std::size_t lane = 0; lane < kLanes; ++lane) {
    columns[lane] = search.predictors.Values(Candidate(search, first + lane));
  }
  for (const TreeSample sample : search.node.samples) {
    for (const double* column : columns) *out++ = column[sample.row()];
  }
}

HWY_INLINE Vector Thresholds(const double* values, std::size_t count, Vector fractions) {
  Vector least = hn::Load(Tag(), values);
  Vector most = least;
  for (std::size_t i = 1; i < count; ++i) {
    least = hn::Min(least, hn::Load(Tag(), values + i * kLanes));
    most = hn::Max(most, hn::Load(Tag(), values + i * kLanes));
  }
  const Vector thresholds = hn::Add(least, hn::Mul(fractions, hn::Sub(most, least)));
  return hn::IfThenElse(hn::Lt(thresholds, most), thresholds, least);
}

HWY_INLINE Vector MeritsAt(const NodeSamples& node, const double* values, Vector thresholds) {
  const Tag tag;
  const auto weight = static_cast<double>(node.weight);
  Vector left = hn::Zero(tag);
  Vector excess = hn::Zero(tag);
  for (const TreeSample sample : node.samples) {
    const auto goes_left = hn::Le(hn::Load(tag, values), thresholds);
    const double own = sample.weight();
    const double deviation = own * (sample.value() * weight - static_cast<double>(node.sum));
    left = hn::Add(left, hn::IfThenElseZero(goes_left, hn::Set(tag, own)));
    excess = hn::Add(excess, hn::IfThenElseZero(goes_left, hn::Set(tag, deviation)));
    values += kLanes;
  }
  const Vector all = hn::Set(tag, weight);
  return hn::IfThenElse(hn::Lt(left, all), Merit(excess, left, all), hn::Set(tag, -1));
}

Split BestAt(const SplitSearch& search, const double* fractions) {
  const std::span<const TreeSample> samples = search.node.samples;
  Leaders leaders;
  Vector chosen = hn::Zero(Tag());
  for (std::size_t first = 0; first < search.candidates.size(); first += kLanes) {
    FillValues(search, first, search.scratch);
    PerLane<double> own;
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      own[lane] = fractions[std::min(first + lane, search.candidates.size() - 1)];
    }
    const Vector at = Thresholds(search.scratch, samples.size(), hn::LoadU(Tag(), own.data()));
    const auto better = leaders.Enter(MeritsAt(search.node, search.scratch, at), first);
    chosen = hn::IfThenElse(better, at, chosen);
  }
  const auto [merit, index] = leaders.Winner();
  Split split{merit, search.candidates[index]};
  const double threshold = Spill(chosen)[index % kLanes];
  const double* values = search.predictors.Values(split.predictor);
  const RankColumn ranks = search.predictors.Ranks(split.predictor);
  for (const TreeSample sample : samples) {
    const std::uint32_t goes_left = values[sample.row()] <= threshold ? 1 : 0;
    split.cut = std::max(split.cut, goes_left * ranks[sample.row()]);
  }
  return split;
}

SplitKernels Kernels() { return {hwy::TargetName(HWY_TARGET), Best, BestAt}; }

}  // namespace silenced::HWY_NAMESPACE::lanes
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace silenced {

std::size_t SplitScratch(std::size_t rows) { return rows * 8; }

std::vector<SplitKernels> SupportedSplitKernels() {
  [[maybe_unused]] const auto runs = [](std::int64_t target) {
    return std::ranges::any_of(SupportedKernels(), [&](const KernelSet& set) {
      return std::string_view(set.name) == hwy::TargetName(target);
    });
  };
  std::vector<SplitKernels> sets;
#if HWY_TARGETS & HWY_AVX3
  if (runs(HWY_AVX3)) sets.push_back(N_AVX3::lanes::Kernels());
#endif
#if HWY_TARGETS & HWY_AVX2
  if (runs(HWY_AVX2)) sets.push_back(N_AVX2::lanes::Kernels());
#endif
  sets.push_back(HWY_STATIC_DISPATCH(lanes::Kernels)());
  return sets;
}

}  // namespace silenced
#endif
