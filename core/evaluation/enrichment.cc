#include "core/evaluation/enrichment.h"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>
#include <tuple>
#include <unordered_map>
#include <utility>

#include "core/data/error.h"
#include "core/data/parallel.h"
#include "core/data/text.h"
#include "core/evaluation/hypergeometric.h"

namespace silenced {
namespace {

// How many of an overlap's targets the table names.
constexpr std::size_t kNamedTargets = 10;

struct SetOverlap {
  std::uint32_t regulator = 0;
  std::uint32_t set = 0;
  std::size_t count = 0;
  double p_value = 1;
  std::string named;
};

// Distinct, and best first.
std::vector<std::vector<std::uint32_t>> TargetsOfEach(std::span<const Edge> edges,
                                                      std::size_t genes, std::size_t universe) {
  std::vector<std::vector<std::uint32_t>> targets(genes);
  for (const Edge& edge : edges) {
    if (edge.target < universe) targets[edge.regulator].push_back(edge.target);
  }
  std::vector<std::size_t> seen_by(universe, genes);
  for (std::size_t regulator = 0; regulator < genes; ++regulator) {
    std::erase_if(targets[regulator], [&](std::uint32_t target) {
      return std::exchange(seen_by[target], regulator) == regulator;
    });
  }
  return targets;
}

// For the smallest P-values of so many tests, ascending, where all the others are 1.
std::vector<double> BenjaminiHochberg(std::vector<double> values, std::size_t tests) {
  double best = 1;
  for (std::size_t rank = values.size(); rank > 0; --rank) {
    double& value = values[rank - 1];
    value = best = std::min(best, value * static_cast<double>(tests) / static_cast<double>(rank));
  }
  return values;
}

}  // namespace

Enrichment::Enrichment(std::span<const GeneSet> sets, std::span<const std::string> genes,
                       std::size_t universe)
    : sets_(sets),
      genes_(genes),
      universe_(universe),
      sets_of_gene_(universe),
      sizes_(sets.size()) {
  std::unordered_map<std::string_view, std::size_t> numbers;
  for (std::size_t gene = 0; gene < universe; ++gene) numbers.emplace(genes[gene], gene);
  std::vector<std::string> unmatched;
  std::size_t matched = 0;
  for (std::uint32_t set = 0; set < sets.size(); ++set) {
    for (const std::string& name : sets[set].genes) {
      const auto [found, is_new] = numbers.try_emplace(name, universe);
      if (is_new) unmatched.push_back(name);
      if (found->second == universe) continue;
      std::vector<std::uint32_t>& own = sets_of_gene_[found->second];
      if (own.empty()) ++matched;
      if (!own.empty() && own.back() == set) continue;
      own.push_back(set);
      if (sizes_[set]++ == 0) ++matched_sets_;
    }
  }

  const std::size_t recased = CountIgnoringCase(unmatched, genes.first(universe));
  const std::string lists =
      fmt::format("in the sets: {}; genes: {}", Sample(unmatched), Sample(genes.first(universe)));
  if (recased > matched) {
    throw Error(fmt::format(
        "the letter case of {} in the gene sets differs from the genes' ({}); spell them alike",
        Count(recased, "name"), lists));
  }
  if (matched == 0) {
    throw Error(
        fmt::format("no gene set matches a gene ({}); use the same kind of names in both", lists));
  }
  match_note_ = fmt::format("{} of {} match, and hold {} of the {}", matched_sets_,
                            Count(sets.size(), "gene set"), matched, Count(universe, "gene"));
  if (unmatched.empty()) return;
  match_note_ += fmt::format("; not among the genes{}: {}",
                             recased > 0 ? fmt::format(" ({} only by letter case)", recased) : "",
                             Sample(unmatched));
}

Inference Enrichment::Test(std::span<const Edge> edges, MemoryBudget& budget) const {
  const auto targets = TargetsOfEach(edges, genes_.size(), universe_);
  std::vector<std::uint32_t> regulators;
  std::size_t most_rows = 0;
  for (std::uint32_t gene = 0; gene < targets.size(); ++gene) {
    if (!targets[gene].empty()) regulators.push_back(gene);
    std::size_t memberships = 0;
    for (const std::uint32_t target : targets[gene]) memberships += sets_of_gene_[target].size();
    most_rows += std::min(memberships, matched_sets_);
  }
  constexpr std::size_t kRowBytes = 500;
  Reservation memory(budget);
  memory.Resize(most_rows * kRowBytes, "this enrichment", "use fewer edges (--top) or gene sets");

  const Hypergeometric chance(universe_);
  std::vector<std::vector<SetOverlap>> found(regulators.size());
  ParallelFor(regulators.size(), 100 * most_rows, [&](std::size_t i) {
    const std::uint32_t regulator = regulators[i];
    // Counted from 1.
    std::vector<std::uint32_t> row_of_set(sets_.size());
    for (const std::uint32_t target : targets[regulator]) {
      for (const std::uint32_t set : sets_of_gene_[target]) {
        if (row_of_set[set] == 0) {
          found[i].push_back({regulator, set});
          row_of_set[set] = static_cast<std::uint32_t>(found[i].size());
        }
        SetOverlap& row = found[i][row_of_set[set] - 1];
        if (++row.count > kNamedTargets) continue;
        row.named.append(row.count > 1 ? ";" : "").append(genes_[target]);
      }
    }
    for (SetOverlap& row : found[i]) {
      row.p_value = chance.AtLeast(row.count, targets[regulator].size(), sizes_[row.set]);
    }
  });

  std::vector<std::pair<double, SetOverlap*>> rows;
  for (std::vector<SetOverlap>& own : found) {
    for (SetOverlap& row : own) rows.emplace_back(row.p_value, &row);
  }
  std::sort(rows.begin(), rows.end(), [&](const auto& a, const auto& b) {
    if (a.first != b.first) return a.first < b.first;
    return std::tie(genes_[a.second->regulator], a.second->set) <
           std::tie(genes_[b.second->regulator], b.second->set);
  });

  Inference result{.notes = {match_note_}};
  for (const char* name : {"regulator", "gene_set", "targets", "set_size", "overlap", "expected",
                           "p_value", "fdr", "best_targets"}) {
    result.table.push_back({name});
  }
  std::vector<Column>& table = result.table;
  for (const auto& [p_value, row] : rows) {
    const auto drawn = static_cast<double>(targets[row->regulator].size());
    const auto size = static_cast<double>(sizes_[row->set]);
    table[0].texts.push_back(genes_[row->regulator]);
    table[1].texts.push_back(sets_[row->set].name);
    table[2].numbers.push_back(drawn);
    table[3].numbers.push_back(size);
    table[4].numbers.push_back(static_cast<double>(row->count));
    table[5].numbers.push_back(drawn * size / static_cast<double>(universe_));
    table[6].numbers.push_back(p_value);
    table[8].texts.push_back(std::move(row->named));
  }
  const std::size_t tests = regulators.size() * matched_sets_;
  const std::vector<double>& rates = table[7].numbers = BenjaminiHochberg(table[6].numbers, tests);
  result.notes.push_back(fmt::format(
      "{} of {} ({} in {}) have a false discovery rate of at most 0.05",
      std::upper_bound(rates.begin(), rates.end(), 0.05) - rates.begin(), Count(tests, "test"),
      Count(regulators.size(), "regulator"), Count(matched_sets_, "gene set")));
  return result;
}

}  // namespace silenced
