#include "core/resampling/tallies.h"

#include <algorithm>
#include <bit>
#include <functional>
#include <numeric>
#include <utility>

#include "core/data/mix.h"
#include "core/data/parallel.h"

namespace silenced {
namespace {

// For one edge of an EdgePlaces and of the network that it is made from.
constexpr std::size_t kPlaceBytes = 3 * sizeof(double) + 4 * sizeof(std::uint32_t);

}  // namespace

std::vector<double> PackNetwork(std::span<const Edge> edges, std::size_t genes) {
  std::vector<double> network(2 * edges.size());
  for (std::size_t i = 0; i < edges.size(); ++i) {
    network[2 * i] = static_cast<double>(edges[i].regulator * genes + edges[i].target);
    network[2 * i + 1] = edges[i].score;
  }
  return network;
}

EdgePlaces::EdgePlaces(std::span<const double> network)
    : keys_(network.size() / 2),
      slots_(std::bit_ceil(network.size() + 1), static_cast<std::uint32_t>(keys_.size())) {
  for (std::size_t i = 0; i < keys_.size(); ++i) {
    keys_[i] = network[2 * i];
    slots_[SlotOf(keys_[i])] = static_cast<std::uint32_t>(i);
  }
}

std::size_t EdgePlaces::SlotOf(double key) const {
  const std::size_t mask = slots_.size() - 1;
  std::size_t slot = Mix(std::bit_cast<std::uint64_t>(key)) & mask;
  while (slots_[slot] < keys_.size() && keys_[slots_[slot]] != key) slot = (slot + 1) & mask;
  return slot;
}

RealTally::RealTally(std::span<const Edge> edges, std::size_t genes, const TallyShape& shape)
    : shape_(shape),
      edges_(edges.size()),
      places_(PackNetwork(edges, genes)),
      counts_(edges_ + 1),
      scores_(shape.resamples * (edges_ + 1)) {}

std::size_t RealTally::Bytes(const TallyShape& shape) {
  return shape.depth * (shape.resamples * sizeof(float) + kPlaceBytes + 6 * sizeof(double));
}

void RealTally::Add(std::size_t resample, std::span<const double> network) {
  float* scores = &scores_[resample * (edges_ + 1)];
  for (std::size_t i = 0; i < network.size() / 2; ++i) {
    const std::size_t place = places_.Find(network[2 * i]);
    scores[place] = static_cast<float>(network[2 * i + 1]);
    if (i < shape_.counted) ++counts_[place];
  }
}

std::vector<double> RealTally::Frequencies() const {
  std::vector<double> frequencies(edges_);
  for (std::size_t i = 0; i < edges_; ++i) {
    frequencies[i] = counts_[i] / static_cast<double>(shape_.resamples);
  }
  return frequencies;
}

std::vector<float> RealTally::Levels() const {
  constexpr std::size_t kBlock = 1024;
  const std::size_t from_last = std::max<std::size_t>(shape_.resamples / 20, 1);
  std::vector<float> levels(edges_);
  ParallelFor((edges_ + kBlock - 1) / kBlock, scores_.size(), [&](std::size_t block) {
    std::vector<float> own(shape_.resamples);
    const auto nth = own.begin() + static_cast<std::ptrdiff_t>(from_last - 1);
    for (std::size_t i = block * kBlock; i < std::min(edges_, (block + 1) * kBlock); ++i) {
      for (std::size_t j = 0; j < own.size(); ++j) own[j] = scores_[j * (edges_ + 1) + i];
      if (static_cast<std::size_t>(std::count(own.begin(), own.end(), 0.0F)) >= from_last) continue;
      std::nth_element(own.begin(), nth, own.end());
      levels[i] = *nth;
    }
  });
  return levels;
}

ShuffledTally::ShuffledTally(const TallyShape& shape)
    : shape_(shape), shuffles_(shape.shuffles), ranked_counts_(shape.depth) {}

std::size_t ShuffledTally::Bytes(const TallyShape& shape, std::size_t open) {
  const std::size_t one = shape.depth * (kPlaceBytes + 2 * sizeof(float)) +
                          2 * shape.counted * shape.resamples_per_shuffle * sizeof(double);
  return open * one + 3 * shape.shuffles * shape.depth * sizeof(float);
}

void ShuffledTally::Add(std::size_t shuffle, std::span<const double> network) {
  Shuffle& own = shuffles_[shuffle];
  const std::size_t size = network.size() / 2;
  const bool first = own.added == 0;
  if (first) own.places = EdgePlaces(network);
  std::vector<float> levels(first ? size + 1 : own.levels.size());
  for (std::size_t i = 0; i < size; ++i) {
    const auto score = static_cast<float>(network[2 * i + 1]);
    const std::size_t place = first ? i : own.places.Find(network[2 * i]);
    // The spare place, for the edges that the first network lacks, stays at zero.
    levels[place] = first ? score : std::min(score, own.levels[place]);
    if (i < shape_.counted) own.counted_keys.push_back(network[2 * i]);
  }
  own.levels = std::move(levels);
  if (++own.added == shape_.resamples_per_shuffle) Close(own);
}

void ShuffledTally::Close(Shuffle& shuffle) {
  std::copy_if(shuffle.levels.begin(), shuffle.levels.end(), std::back_inserter(levels_),
               [](float level) { return level > 0; });
  std::vector<double>& keys = shuffle.counted_keys;
  std::sort(keys.begin(), keys.end());
  // The nth edge to reach each count adds one to the count of the nth most frequent edge.
  std::vector<std::size_t> reached(shape_.resamples_per_shuffle);
  for (std::size_t i = 0, repeats = 0; i < keys.size(); ++i) {
    repeats = i > 0 && keys[i] == keys[i - 1] ? repeats + 1 : 0;
    const std::size_t rank = reached[repeats]++;
    if (rank < ranked_counts_.size()) ++ranked_counts_[rank];
  }
  shuffle = Shuffle();
}

std::vector<double> ShuffledTally::Frequencies(std::size_t count) const {
  const auto networks = static_cast<double>(shape_.shuffles * shape_.resamples_per_shuffle);
  std::vector<double> frequencies(count);
  for (std::size_t i = 0; i < count; ++i) frequencies[i] = ranked_counts_[i] / networks;
  return frequencies;
}

std::vector<double> ShuffledTally::Rates(std::span<const float> levels) const {
  std::vector<std::size_t> order(levels.size());
  std::iota(order.begin(), order.end(), 0);
  std::erase_if(order, [&](std::size_t i) { return levels[i] == 0; });
  std::sort(order.begin(), order.end(),
            [&](std::size_t a, std::size_t b) { return levels[a] > levels[b]; });
  std::vector<float> chance = levels_;
  std::sort(chance.begin(), chance.end(), std::greater());

  std::vector<double> rates(levels.size(), 1);
  double best = 1;
  for (std::size_t kept = order.size(), by_chance = chance.size(); kept > 0; --kept) {
    const std::size_t edge = order[kept - 1];
    while (by_chance > 0 && chance[by_chance - 1] < levels[edge]) --by_chance;
    // One more than were seen, since a few shuffles cannot show that chance never gets this far.
    best = std::min(
        best, static_cast<double>(by_chance + 1) / static_cast<double>(shape_.shuffles * kept));
    rates[edge] = best;
  }
  return rates;
}

}  // namespace silenced
