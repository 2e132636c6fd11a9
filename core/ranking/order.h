#pragma once

#include <atomic>
#include <cstddef>
#include <functional>
#include <limits>
#include <mutex>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "core/data/edge.h"

namespace silenced {

// The order of every edge list: by score, then regulator name, then target name.
struct BetterEdge {
  std::span<const std::string> genes;

  bool operator()(const Edge& a, const Edge& b) const {
    if (a.score != b.score) return a.score > b.score;
    if (a.regulator != b.regulator) return genes[a.regulator] < genes[b.regulator];
    return genes[a.target] < genes[b.target];
  }
};

// Keeps the best of the edges that any threads offer, in memory proportional to `count`.
class BestEdges {
 public:
  BestEdges(std::size_t count, std::span<const std::string> genes)
      : count_(count), better_{genes} {}
  // Keeps none, but passes every edge on, from any thread.
  explicit BestEdges(std::function<void(std::span<const Edge>)> pass_on)
      : count_(std::numeric_limits<std::size_t>::max()), pass_on_(std::move(pass_on)) {}

  std::size_t count() const { return count_; }
  // An edge that scores less need not be offered. It is always above zero.
  double least() const { return least_; }
  // Promises that `count` edges that score at least this will be offered.
  void Expect(double score);
  // No score is negative.
  void Offer(std::span<const Edge> edges);
  // Best first.
  std::vector<Edge> Take();
  std::vector<Edge> TakeUnordered();

  // The memory to reserve for a result of `count` edges.
  static std::size_t Bytes(std::size_t count) { return 3 * count * sizeof(Edge); }

 private:
  void Trim();

  std::size_t count_;
  BetterEdge better_;
  std::function<void(std::span<const Edge>)> pass_on_;
  std::mutex mutex_;
  std::atomic<double> least_ = std::numeric_limits<double>::min();
  std::vector<Edge> edges_;
};

// Throws a refusal if a list of `count` edges is over `limit`.
void CheckExportSize(std::size_t count, std::size_t limit);

}  // namespace silenced
