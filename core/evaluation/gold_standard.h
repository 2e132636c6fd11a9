// Which pairs are scored, and which of them are true.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/data/edge.h"

namespace silenced {

enum class PairSet {
  kGold,        // regulators with a true edge x genes in a true edge
  kRegulators,  // regulators with a true edge x all genes
  kAll,         // all genes x all genes
  kListed,      // the gold standard's own rows, true and false
};

// kListed if `gold` has false rows. Otherwise kAll if `edges` seem to come from a run with no
// regulator list, as over three quarters of their genes regulate, and kGold if not.
PairSet SuitablePairs(std::span<const Edge> gold, std::span<const Edge> edges, std::size_t genes);

class GoldStandard {
 public:
  // A row's score is 0 if it is false, and above 0 if it is true; a pair given as both is true.
  // Only kListed scores a gene with itself. Throws unless some pairs are true and some false.
  GoldStandard(std::span<const Edge> rows, std::size_t genes, PairSet set, bool undirected);

  std::size_t genes() const { return regulated_.size(); }
  PairSet set() const { return set_; }
  bool undirected() const { return undirected_; }

  struct Counts {
    std::size_t regulators = 0;
    std::size_t targets = 0;
    std::size_t pairs = 0;
    std::size_t true_pairs = 0;
    std::size_t repeated_rows = 0;
    // Pairs given as both true and false.
    std::size_t contradictions = 0;
    // True edges from a gene to itself that are not scored.
    std::size_t self_loops = 0;
  };
  const Counts& counts() const { return counts_; }

  bool IsScored(std::uint32_t from, std::uint32_t to) const {
    if (set_ == PairSet::kListed) return Holds(listed_[from], to);
    return from != to && (IsCrossed(from, to) || (undirected_ && IsCrossed(to, from)));
  }
  // As IsScored, but for only one direction of an undirected pair.
  bool IsCounted(std::uint32_t from, std::uint32_t to) const {
    return (!undirected_ || from <= to) && IsScored(from, to);
  }

  // Ascending. The gene's targets as the rows give them, without itself.
  std::span<const std::uint32_t> Regulated(std::uint32_t gene) const { return regulated_[gene]; }
  // Ascending. The genes with which it forms a true pair, in both directions if undirected.
  std::span<const std::uint32_t> Partners(std::uint32_t gene) const { return partners_[gene]; }
  // Whether a true edge joins them in either direction.
  bool AreLinked(std::uint32_t a, std::uint32_t b) const {
    return Holds(regulated_[a], b) || Holds(regulated_[b], a);
  }

 private:
  using Lists = std::vector<std::vector<std::uint32_t>>;

  static bool Holds(std::span<const std::uint32_t> ascending, std::uint32_t gene);
  bool IsCrossed(std::uint32_t from, std::uint32_t to) const {
    return is_regulator_[from] != 0 && is_target_[to] != 0;
  }
  void CountPairs();

  PairSet set_;
  bool undirected_;
  std::vector<std::uint8_t> is_regulator_;
  std::vector<std::uint8_t> is_target_;
  Lists regulated_;
  Lists partners_;
  Lists listed_;
  Counts counts_;
};

}  // namespace silenced
