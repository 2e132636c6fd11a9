// Scores of pairs, grouped by regulator. Memory follows the edges, not the square of the genes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <span>
#include <vector>

#include "core/data/edge.h"

namespace silenced {

// The score of a pair that a list leaves out.
inline constexpr double kUnlisted = -std::numeric_limits<double>::infinity();

class PairRows {
 public:
  // A repeated pair keeps its best score, and an edge whose score is NaN is left out. If
  // `undirected`, each edge also stands in its target's row.
  PairRows(std::span<const Edge> edges, std::size_t genes, bool undirected);

  std::size_t genes() const { return ends_.size(); }
  // How many edges repeat an earlier one in the same direction.
  std::size_t repeats() const { return repeats_; }

  std::span<const std::uint32_t> Targets(std::size_t row) const {
    return {&targets_[starts_[row]], ends_[row] - starts_[row]};
  }
  std::span<const double> Scores(std::size_t row) const {
    return {&scores_[starts_[row]], ends_[row] - starts_[row]};
  }

  // Rows are dealt into a fixed number of parts, so that sums do not depend on the threads.
  static constexpr std::size_t kParts = 16;

  // Visits each row, the parts in parallel. `scores` has a value for every gene.
  using Visitor =
      std::function<void(std::size_t part, std::uint32_t row, std::span<const double> scores)>;
  void VisitRows(const Visitor& visit) const;

 private:
  void Group(std::span<const Edge> edges, bool undirected);
  void MergeRepeats();

  std::vector<std::size_t> starts_;
  std::vector<std::size_t> ends_;
  std::unique_ptr<std::uint32_t[]> targets_;
  std::unique_ptr<double[]> scores_;
  std::size_t repeats_ = 0;
};

}  // namespace silenced
