#pragma once

#include <cstddef>
#include <mutex>
#include <span>
#include <string>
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
  BestEdges(std::size_t count, std::span<const std::string> genes, double least)
      : count_(count), better_{genes}, least_(least) {}

  // An edge that scores less need not be offered.
  double least() const;
  void Offer(std::span<const Edge> edges);
  // Best first.
  std::vector<Edge> Take();

  // The memory to reserve for a result of `count` edges.
  static std::size_t Bytes(std::size_t count) { return 3 * count * sizeof(Edge); }

 private:
  void Trim();

  std::size_t count_;
  BetterEdge better_;
  mutable std::mutex mutex_;
  double least_;
  std::vector<Edge> edges_;
};

// Throws a refusal if a list of `count` edges is over `limit`.
void CheckExportSize(std::size_t count, std::size_t limit);

}  // namespace silenced
