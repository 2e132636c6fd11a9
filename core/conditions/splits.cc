#include "core/conditions/splits.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <utility>

#include "core/data/text.h"
#include "core/statistics/moments.h"

namespace silenced {
namespace {

// Cells change sides whole only if they can be dealt in this many ways.
constexpr double kFewestDeals = 200;
// Mixing cells that are no larger would cost much of their degrees of freedom.
constexpr std::size_t kSmallCell = 4;

double Deals(std::size_t first, std::size_t second) {
  double ways = 1;
  for (std::size_t i = 1; i <= first; ++i) {
    ways *= static_cast<double>(second + i) / static_cast<double>(i);
  }
  return ways;
}

std::string CountBatches(std::size_t count) { return Count(count, "batch", "batches"); }

}  // namespace

Splits::Splits(const Problem& both, std::size_t first_count, std::uint64_t seed)
    : first_count_(first_count),
      experiments_(both.experiments()),
      seed_(seed),
      values_(both),
      varies_(both.genes(), 1) {
  for (std::uint32_t row = 0; const std::size_t batch : both.Batches()) {
    if (2 * batch == cells_.size()) cells_.insert(cells_.end(), {{0}, {1}});
    cells_[2 * batch + (row < first_count ? 0 : 1)].rows.push_back(row);
    ++row;
  }
  FindVarying();
  std::vector<CellList> shared;
  CellList apart;
  for (std::size_t first = 0; first < cells_.size(); first += 2) {
    CellList informative;
    for (const std::size_t cell : {first, first + 1}) {
      if (cells_[cell].rows.size() > 1) informative.push_back(cell);
    }
    if (informative.size() == 2) shared.push_back(informative);
    if (informative.size() == 1) apart.push_back(informative.front());
  }
  PlanShared(shared);
  PlanApart(apart);
}

void Splits::FindVarying() {
  const std::size_t genes = varies_.size();
  for (const std::size_t side : {0, 1}) {
    // About a value of each cell, which tells a constant gene as well as its mean would.
    std::vector<double> squares(genes);
    std::vector<double> raw(genes);
    for (const Cell& cell : cells_) {
      if (cell.side != side) continue;
      std::vector<double> origins(genes, kMissing);
      for (const std::uint32_t row : cell.rows) {
        for (std::size_t gene = 0; gene < genes; ++gene) {
          const double value = values_(row, gene);
          if (std::isnan(value)) continue;
          if (std::isnan(origins[gene])) origins[gene] = value;
          squares[gene] += (value - origins[gene]) * (value - origins[gene]);
          raw[gene] += value * value;
        }
      }
    }
    for (std::size_t gene = 0; gene < genes; ++gene) {
      if (!Varies(squares[gene], raw[gene])) varies_[gene] = 0;
    }
  }
}

void Splits::PlanShared(const std::vector<CellList>& batches) {
  const auto small_twins = [&](const CellList& batch) {
    const std::size_t size = cells_[batch[0]].rows.size();
    return size <= kSmallCell && size == cells_[batch[1]].rows.size();
  };
  const bool many = std::exp2(std::ranges::count_if(batches, small_twins)) >= kFewestDeals;
  for (const CellList& batch : batches) {
    (many && small_twins(batch) ? whole_ : mixing_).push_back(batch);
  }
  if (batches.size() > 1) {
    notes_.push_back("experiments are exchanged within each of " + CountBatches(batches.size()));
  }
}

void Splits::PlanApart(const CellList& cells) {
  const auto of_first = [&](const CellList& list) -> std::size_t {
    return std::ranges::count_if(list, [&](std::size_t cell) { return cells_[cell].side == 0; });
  };
  if (cells.empty()) return;
  if (of_first(cells) == 0 || of_first(cells) == cells.size()) {
    notes_.push_back(CountBatches(cells.size()) +
                     " with only one of the conditions cannot add to the evidence");
    return;
  }
  // Only cells of one size are exchanged, so that each side keeps its degrees of freedom.
  std::vector<CellList> classes = BySize(cells);
  double deals = 1;
  std::size_t moving = 0;
  for (const CellList& list : classes) {
    deals *= Deals(of_first(list), list.size() - of_first(list));
    moving += list.size();
  }
  if (deals >= kFewestDeals && 2 * moving >= cells.size()) {
    notes_.push_back(CountBatches(moving) + " of one condition each are exchanged whole");
  } else {
    notes_.push_back(CountBatches(cells.size()) +
                     " hold one condition each and are too few or too unequal to exchange whole, "
                     "so the test cannot tell a difference of conditions from one of batches");
    if (cells.size() == 2) return mixing_.push_back(cells);
    classes = BySize(Chop(cells));
  }
  whole_.insert(whole_.end(), classes.begin(), classes.end());
}

std::vector<Splits::CellList> Splits::BySize(const CellList& cells) const {
  std::map<std::size_t, CellList> sizes;
  for (const std::size_t cell : cells) sizes[cells_[cell].rows.size()].push_back(cell);
  std::vector<CellList> classes;
  for (const auto& entry : sizes) {
    const CellList& list = entry.second;
    const auto other = [&](std::size_t cell) { return cells_[cell].side != cells_[list[0]].side; };
    if (std::ranges::any_of(list, other)) classes.push_back(list);
  }
  return classes;
}

// Cuts the cells at random into parts of a size that both conditions can give, and leftovers.
Splits::CellList Splits::Chop(const CellList& cells) {
  std::array<std::vector<std::size_t>, 2> sizes;
  for (const std::size_t cell : cells) sizes[cells_[cell].side].push_back(cells_[cell].rows.size());
  std::size_t size = kSmallCell;
  for (std::vector<std::size_t>& own : sizes) {
    std::ranges::sort(own);
    size = std::min(size, own[own.size() / 2]);
  }
  PortableRandom random(seed_, DrawnFor::kConditions, ~std::uint64_t{0});
  CellList parts = cells;
  for (const std::size_t cell : cells) {
    while (cells_[cell].rows.size() > size) {
      Cell part{cells_[cell].side};
      for (ExperimentRows& rows = cells_[cell].rows; part.rows.size() < size; rows.pop_back()) {
        std::swap(rows[random.Below(rows.size())], rows.back());
        part.rows.push_back(rows.back());
      }
      parts.push_back(cells_.size());
      cells_.push_back(std::move(part));
    }
  }
  return parts;
}

std::array<Problem, 2> Splits::Conditions() const {
  ExperimentRows rows(experiments_);
  std::iota(rows.begin(), rows.end(), 0);
  const auto middle = rows.begin() + static_cast<std::ptrdiff_t>(first_count_);
  return {values_.Select({rows.begin(), middle}), values_.Select({middle, rows.end()})};
}

std::array<Problem, 2> Splits::Split(std::size_t index) const {
  PortableRandom random(seed_, DrawnFor::kConditions, index);
  std::vector<std::size_t> dealt(experiments_);
  for (const Cell& cell : cells_) {
    for (const std::uint32_t row : cell.rows) dealt[row] = cell.side;
  }
  for (const CellList& list : mixing_) {
    ExperimentRows rows;
    for (const std::size_t cell : list) {
      rows.insert(rows.end(), cells_[cell].rows.begin(), cells_[cell].rows.end());
    }
    const auto order = random.Permutation(static_cast<std::uint32_t>(rows.size()));
    for (std::size_t i = 0; i < rows.size(); ++i) {
      dealt[rows[i]] = rows[order[i]] < first_count_ ? 0 : 1;
    }
  }
  for (const CellList& list : whole_) {
    const auto order = random.Permutation(static_cast<std::uint32_t>(list.size()));
    for (std::size_t i = 0; i < list.size(); ++i) {
      for (const std::uint32_t row : cells_[list[i]].rows) dealt[row] = cells_[list[order[i]]].side;
    }
  }

  std::array<ExperimentRows, 2> rows;
  std::array<std::vector<std::size_t>, 2> groups;
  for (std::size_t cell = 0; cell < cells_.size(); ++cell) {
    for (const std::uint32_t row : cells_[cell].rows) {
      const std::size_t side = index == 0 ? cells_[cell].side : dealt[row];
      rows[side].push_back(row);
      groups[side].push_back(2 * cell + dealt[row]);
    }
  }
  std::array<Problem, 2> sides;
  for (const std::size_t side : {0, 1}) {
    Problem& problem = sides[side] = values_.Select(rows[side]);
    for (std::size_t i = 0; i < groups[side].size(); ++i) {
      problem.labels[i].batch = std::to_string(groups[side][i]);
    }
    problem.groups = std::min(problem.experiments(), 2 * problem.groups + cells_.size());
  }
  return sides;
}

}  // namespace silenced
