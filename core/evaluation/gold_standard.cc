#include "core/evaluation/gold_standard.h"

#include <algorithm>

#include "core/data/error.h"
#include "core/data/parallel.h"

namespace silenced {
namespace {

using GeneLists = std::vector<std::vector<std::uint32_t>>;

// Sorts each list and drops its repeats. Returns how many entries remain.
std::size_t SortDistinct(GeneLists& lists, std::size_t entries) {
  ParallelFor(lists.size(), 16 * entries, [&](std::size_t i) {
    std::sort(lists[i].begin(), lists[i].end());
    lists[i].erase(std::unique(lists[i].begin(), lists[i].end()), lists[i].end());
  });
  std::size_t kept = 0;
  for (const auto& list : lists) kept += list.size();
  return kept;
}

void AddReversed(GeneLists& lists, std::size_t entries) {
  const GeneLists forward = lists;
  for (std::uint32_t from = 0; from < forward.size(); ++from) {
    for (const std::uint32_t to : forward[from]) lists[to].push_back(from);
  }
  SortDistinct(lists, entries);
}

std::size_t CountMarked(const std::vector<std::uint8_t>& marks) {
  return static_cast<std::size_t>(std::count(marks.begin(), marks.end(), 1));
}

}  // namespace

PairSet SuitablePairs(std::span<const Edge> gold, std::span<const Edge> edges, std::size_t genes) {
  if (std::any_of(gold.begin(), gold.end(), [](const Edge& row) { return row.score == 0; })) {
    return PairSet::kListed;
  }
  std::vector<std::uint8_t> regulates(genes);
  std::vector<std::uint8_t> named(genes);
  for (const Edge& edge : edges) {
    regulates[edge.regulator] = named[edge.regulator] = named[edge.target] = 1;
  }
  return 4 * CountMarked(regulates) > 3 * CountMarked(named) ? PairSet::kAll : PairSet::kGold;
}

GoldStandard::GoldStandard(std::span<const Edge> rows, std::size_t genes, PairSet set,
                           bool undirected)
    : set_(set),
      undirected_(undirected),
      is_regulator_(genes, set == PairSet::kAll ? 1 : 0),
      is_target_(genes, set == PairSet::kAll || set == PairSet::kRegulators ? 1 : 0),
      regulated_(genes),
      listed_(genes) {
  GeneLists denied(genes);
  for (const Edge& row : rows) {
    listed_[row.regulator].push_back(row.target);
    (row.score == 0 ? denied : regulated_)[row.regulator].push_back(row.target);
    if (row.score == 0 && set != PairSet::kListed) continue;
    is_regulator_[row.regulator] = is_target_[row.target] = 1;
    if (set != PairSet::kListed) is_target_[row.regulator] = 1;
  }
  const std::size_t distinct = SortDistinct(listed_, rows.size());
  counts_.repeated_rows = rows.size() - distinct;
  counts_.contradictions =
      SortDistinct(regulated_, rows.size()) + SortDistinct(denied, rows.size()) - distinct;

  if (set == PairSet::kListed) partners_ = regulated_;
  std::size_t loops = 0;
  for (std::uint32_t gene = 0; gene < genes; ++gene) loops += std::erase(regulated_[gene], gene);
  if (set != PairSet::kListed) {
    partners_ = regulated_;
    counts_.self_loops = loops;
  }
  if (undirected) {
    AddReversed(partners_, rows.size());
    AddReversed(listed_, rows.size());
  }
  CountPairs();
  if (counts_.true_pairs == 0) {
    throw Error("the gold standard has no true edge between two genes; check its third column");
  }
  if (counts_.true_pairs == counts_.pairs) {
    throw Error("every pair to be scored is true, so all rankings are equal; score more pairs");
  }
}

bool GoldStandard::Holds(std::span<const std::uint32_t> ascending, std::uint32_t gene) {
  return std::binary_search(ascending.begin(), ascending.end(), gene);
}

void GoldStandard::CountPairs() {
  const auto count = [&](const Lists& lists) {
    std::size_t total = 0;
    for (std::uint32_t from = 0; from < lists.size(); ++from) {
      for (const std::uint32_t to : lists[from]) total += !undirected_ || from <= to ? 1 : 0;
    }
    return total;
  };
  const std::size_t regulators = counts_.regulators = CountMarked(is_regulator_);
  const std::size_t targets = counts_.targets = CountMarked(is_target_);
  counts_.true_pairs = count(partners_);
  // In a cross every regulator is a target too.
  counts_.pairs =
      set_ == PairSet::kListed
          ? count(listed_)
          : regulators * (targets - 1) - (undirected_ ? regulators * (regulators - 1) / 2 : 0);
}

}  // namespace silenced
