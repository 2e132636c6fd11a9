// What the networks of many resamples say about each edge.
//
// An edge's level is the score that it keeps in nearly every resample. Unlike a frequency it does
// not saturate. Unlike the score itself it compares between real and shuffled data, even for a
// method that scales each target's scores: an edge that chance put on top does not stay there.
//
// A network is a piece's result: each edge's key and then its score, with the best edges first. No
// tally depends on the order in which the networks come.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/data/edge.h"

namespace silenced {

struct TallyShape {
  // Of the real data.
  std::size_t resamples;
  std::size_t shuffles;
  std::size_t resamples_per_shuffle;
  // Of a regulator and another gene.
  std::size_t pairs;
  // The most edges in a network. One that it lacks scores zero.
  std::size_t depth;
  // How many of a network's best edges count towards a frequency.
  std::size_t counted;
};

std::vector<double> PackNetwork(std::span<const Edge> edges, std::size_t genes);

// Finds an edge's place in a list by its key.
class EdgePlaces {
 public:
  EdgePlaces() = default;
  explicit EdgePlaces(std::span<const double> network);

  // The length of the list, if it lacks the edge.
  std::size_t Find(double key) const { return slots_[SlotOf(key)]; }

 private:
  std::size_t SlotOf(double key) const;

  std::vector<double> keys_;
  std::vector<std::uint32_t> slots_;
};

// The resamples of the real data, for the edges of its own network.
class RealTally {
 public:
  RealTally(std::span<const Edge> edges, std::size_t genes, const TallyShape& shape);
  static std::size_t Bytes(const TallyShape& shape);

  void Add(std::size_t resample, std::span<const double> network);

  std::vector<double> Frequencies() const;
  // What each edge keeps in over 95% of the resamples. That is stricter than all of ten, which
  // leaves a margin for the few distinct resamples of a small study.
  std::vector<float> Levels() const;

 private:
  TallyShape shape_;
  std::size_t edges_;
  EdgePlaces places_;
  // Both have a spare place for all other edges, the scores in each resample.
  std::vector<std::uint32_t> counts_;
  std::vector<float> scores_;
};

// The resamples of each shuffle, where an edge's level is its least score.
class ShuffledTally {
 public:
  explicit ShuffledTally(const TallyShape& shape);
  // With `open` shuffles under way at once.
  static std::size_t Bytes(const TallyShape& shape, std::size_t open);

  void Add(std::size_t shuffle, std::span<const double> network);

  // The highest frequency, the second highest and so on for `count` edges, as means over shuffles.
  std::vector<double> Frequencies(std::size_t count) const;
  // For edges of the real data with these levels: the false discovery rate of the best cut that
  // keeps each.
  std::vector<double> Rates(std::span<const float> levels) const;

 private:
  struct Shuffle {
    std::size_t added = 0;
    // Of the first network to come, as only its edges can be in all.
    EdgePlaces places;
    std::vector<float> levels;
    std::vector<double> counted_keys;
  };
  void Close(Shuffle& shuffle);

  TallyShape shape_;
  std::vector<Shuffle> shuffles_;
  // Of all closed shuffles together.
  std::vector<float> levels_;
  std::vector<std::uint32_t> ranked_counts_;
};

}  // namespace silenced
