#include "core/data/panel.h"

#include <strings.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "core/data/error.h"
#include "core/data/text.h"

namespace silenced {
namespace {

double ValueAt(ValuesView values, std::uint32_t column) {
  if (!values.sparse) return values.values[column];
  const auto found = std::lower_bound(values.positions.begin(), values.positions.end(), column);
  if (found == values.positions.end() || *found != column) return 0;
  return values.values[found - values.positions.begin()];
}

double Merge(ValuesView values, std::span<const std::uint32_t> columns, bool sum) {
  std::vector<double> measured;
  for (const std::uint32_t column : columns) {
    if (const double value = ValueAt(values, column); !std::isnan(value)) measured.push_back(value);
  }
  if (measured.empty()) return kMissing;
  // The result is fingerprinted, so not even its last bit may depend on the order of the columns.
  std::sort(measured.begin(), measured.end());
  double total = 0;
  for (const double value : measured) total += value;
  return sum ? total : total / static_cast<double>(measured.size());
}

}  // namespace

Panel::Panel(std::vector<std::string> genes) : genes_(std::move(genes)), fingerprinter_(genes_) {
  index_.reserve(genes_.size());
  for (std::uint32_t i = 0; i < genes_.size(); ++i) index_.emplace(genes_[i], i);
}

std::optional<std::uint32_t> Panel::Find(std::string_view gene) const {
  const auto found = index_.find(gene);
  if (found == index_.end()) return std::nullopt;
  return found->second;
}

std::uint32_t KnownGene(const Panel& panel, const std::string& name) {
  if (const std::optional<std::uint32_t> gene = panel.Find(name)) return *gene;
  std::string hint;
  for (const std::string& gene : panel.genes()) {
    if (strcasecmp(gene.c_str(), name.c_str()) == 0) hint = "; did you mean " + Quoted(gene) + "?";
  }
  throw Error(ErrorCode::kNotFound, "the project has no gene " + Quoted(name) + hint);
}

GeneMap::GeneMap(std::span<const std::string> sent, const Panel& panel)
    : size_(panel.size()),
      identity_((sent.data() == panel.genes().data() && sent.size() == size_) ||
                std::equal(sent.begin(), sent.end(), panel.genes().begin(), panel.genes().end())) {
  if (identity_) return;

  std::unordered_map<std::string_view, std::uint32_t> unknown;
  for (const std::string& name : sent) {
    std::optional<std::uint32_t> gene = panel.Find(name);
    if (!gene) {
      const auto [entry, is_new] = unknown.emplace(name, panel.size() + added_.size());
      if (is_new) added_.push_back(name);
      gene = entry->second;
    }
    gene_of_column_.push_back(*gene);
  }
  size_ += added_.size();

  std::vector<std::uint32_t> times(size_);
  for (const std::uint32_t gene : gene_of_column_) ++times[gene];
  is_repeated_.resize(size_);
  for (std::uint32_t gene = 0; gene < size_; ++gene) {
    if (times[gene] == 0) absent_.push_back(gene);
    is_repeated_[gene] = times[gene] > 1;
  }
  std::map<std::uint32_t, std::vector<std::uint32_t>> columns;
  for (std::uint32_t column = 0; column < sent.size(); ++column) {
    const std::uint32_t gene = gene_of_column_[column];
    if (is_repeated_[gene]) columns[gene].push_back(column);
  }
  for (auto& [gene, list] : columns) repeats_.push_back({gene, std::move(list)});
  identity_ = sent.size() == size_ && repeats_.empty() &&
              std::is_sorted(gene_of_column_.begin(), gene_of_column_.end());
}

std::vector<std::uint32_t> GeneMap::Repeated() const {
  std::vector<std::uint32_t> genes;
  genes.reserve(repeats_.size());
  for (const Repeat& repeat : repeats_) genes.push_back(repeat.gene);
  return genes;
}

Values GeneMap::ToPanel(ValuesView sent, bool sum_repeats) const {
  Values placed{.sparse = sent.sparse};
  if (!sent.sparse) {
    placed.values.assign(size_, kMissing);
    for (std::size_t i = 0; i < sent.values.size(); ++i) {
      placed.values[gene_of_column_[i]] = sent.values[i];
    }
    for (const Repeat& repeat : repeats_) {
      placed.values[repeat.gene] = Merge(sent, repeat.columns, sum_repeats);
    }
    return placed;
  }

  std::vector<std::pair<std::uint32_t, double>> entries;
  for (std::size_t i = 0; i < sent.values.size(); ++i) {
    const std::uint32_t gene = gene_of_column_[sent.positions[i]];
    if (!is_repeated_[gene]) entries.emplace_back(gene, sent.values[i]);
  }
  for (const std::uint32_t gene : absent_) entries.emplace_back(gene, kMissing);
  for (const Repeat& repeat : repeats_) {
    const double value = Merge(sent, repeat.columns, sum_repeats);
    if (value != 0) entries.emplace_back(repeat.gene, value);
  }
  std::stable_sort(entries.begin(), entries.end(),
                   [](const auto& a, const auto& b) { return a.first < b.first; });
  for (const auto& [gene, value] : entries) {
    placed.positions.push_back(gene);
    placed.values.push_back(value);
  }
  return placed;
}

}  // namespace silenced
