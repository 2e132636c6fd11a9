// Sorts rows of one vector each, every lane by itself, with no branch on the data: Batcher's
// odd-even networks for up to 16 rows, and bitonic merges above. Every comparator puts the lesser
// key first, so for any count those that reach past the end are simply left out.
//
// Included once for each instruction set, so it has no guard.

#include <hwy/highway.h>

#include <array>
#include <bit>
#include <cstddef>
#include <utility>

HWY_BEFORE_NAMESPACE();
namespace silenced::HWY_NAMESPACE::lanes {

namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::CappedTag<double, 8>;
using Vector = hn::Vec<Tag>;
constexpr std::size_t kLanes = hn::MaxLanes(Tag());
constexpr std::size_t kBlock = 16;

struct Network {
  std::array<std::pair<std::size_t, std::size_t>, 64> pairs{};
  std::size_t size = 0;
};

constexpr Network SortingNetwork(std::size_t rows) {
  Network network;
  for (std::size_t run = 1; run < rows; run *= 2) {
    for (std::size_t gap = run; gap > 0; gap /= 2) {
      for (std::size_t i = 0; i + gap < rows; ++i) {
        const bool leads = ((i & gap) != 0) == (gap < run);
        if (leads && i / (2 * run) == (i + gap) / (2 * run)) {
          network.pairs[network.size++] = {i, i + gap};
        }
      }
    }
  }
  return network;
}

constexpr Network BitonicNetwork(std::size_t rows) {
  Network network;
  for (std::size_t gap = kBlock / 2; gap > 0; gap /= 2) {
    for (std::size_t i = 0; i + gap < rows; ++i) {
      if ((i & gap) == 0) network.pairs[network.size++] = {i, i + gap};
    }
  }
  return network;
}

HWY_INLINE void Order(Vector& low, Vector& high) {
  const Vector least = hn::Min(low, high);
  high = hn::Max(low, high);
  low = least;
}

// Runs a network in registers, on rows that lie `stride` rows apart.
template <Network (*kMake)(std::size_t), std::size_t kRows>
HWY_INLINE void Apply(double* keys, std::size_t stride) {
  static constexpr Network kNetwork = kMake(kRows);
  Vector rows[kRows];
#pragma GCC unroll 16
  for (std::size_t i = 0; i < kRows; ++i) rows[i] = hn::Load(Tag(), keys + i * stride * kLanes);
#pragma GCC unroll 64
  for (std::size_t i = 0; i != kNetwork.size; ++i) {
    Order(rows[kNetwork.pairs[i].first], rows[kNetwork.pairs[i].second]);
  }
#pragma GCC unroll 16
  for (std::size_t i = 0; i < kRows; ++i) hn::Store(rows[i], Tag(), keys + i * stride * kLanes);
}

template <Network (*kMake)(std::size_t), std::size_t kRows>
void ApplyToBlock(double* keys) {
  Apply<kMake, kRows>(keys, 1);
}

template <Network (*kMake)(std::size_t), std::size_t... kIndex>
constexpr auto ForEachCount(std::index_sequence<kIndex...> /*unused*/) {
  return std::array{&ApplyToBlock<kMake, kIndex + 1>...};
}

template <Network (*kMake)(std::size_t)>
constexpr auto kByCount = ForEachCount<kMake>(std::make_index_sequence<kBlock>());

inline void SortBitonic(double* keys, std::size_t count);

// Several stages of a merge in one pass over memory. `count` is a power of two.
template <std::size_t kParts>
void SortBitonicInParts(double* keys, std::size_t count) {
  const std::size_t part = count / kParts;
  for (std::size_t i = 0; i < part; ++i) Apply<BitonicNetwork, kParts>(keys + i * kLanes, part);
  for (std::size_t i = 0; i < kParts; ++i) SortBitonic(keys + i * part * kLanes, part);
}

HWY_INLINE void OrderRows(double* low, double* high) {
  const Vector first = hn::Load(Tag(), low);
  const Vector second = hn::Load(Tag(), high);
  hn::Store(hn::Min(first, second), Tag(), low);
  hn::Store(hn::Max(first, second), Tag(), high);
}

inline void SortBitonic(double* keys, std::size_t count) {
  if (count <= kBlock) return kByCount<BitonicNetwork>[count - 1](keys);
  const std::size_t half = std::bit_floor(count - 1);
  if (count == 2 * half && count >= 8 * kBlock) return SortBitonicInParts<8>(keys, count);
  if (count == 4 * kBlock) return SortBitonicInParts<4>(keys, count);
  double* const upper = keys + half * kLanes;
  for (std::size_t i = 0; i < count - half; ++i) OrderRows(keys + i * kLanes, upper + i * kLanes);
  SortBitonic(keys, half);
  SortBitonic(upper, count - half);
}

// `keys` is aligned to a vector and has `count` rows, at least one.
inline void Sort(double* keys, std::size_t count) {
  if (count <= kBlock) return kByCount<SortingNetwork>[count - 1](keys);
  const std::size_t half = std::bit_floor(count - 1);
  double* const upper = keys + half * kLanes;
  Sort(keys, half);
  Sort(upper, count - half);
  for (std::size_t i = 0; i < count - half; ++i) {
    OrderRows(upper - (i + 1) * kLanes, upper + i * kLanes);
  }
  SortBitonic(keys, half);
  SortBitonic(upper, count - half);
}

}  // namespace silenced::HWY_NAMESPACE::lanes
HWY_AFTER_NAMESPACE();
