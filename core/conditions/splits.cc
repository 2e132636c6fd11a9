#include "core/conditions/splits.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>
#include <utility>

#include "core/data/text.h"
#include "core/statistics/moments.h"

namespace silenced {
namespace {

// Batches change sides whole only if they can be dealt in this many ways.
constexpr double kFewestDeals = 200;

double Deals(std::size_t first, std::size_t second) {
  double ways = 1;
  for (std::size_t i = 1; i <= first; ++i) {
    ways *= static_cast<double>(second + i) / static_cast<double>(i);
  }
  return ways;
}

}  // namespace

Splits::Splits(const Problem& both, std::size_t first_count)
    : both_(both), genes_(both.genes()), values_(both), rotated_(both.experiments() * genes_) {
  squares_.fill(std::vector<double>(genes_));
  raw_squares_ = squares_;
  std::vector<std::array<std::size_t, 2>> batches;
  for (std::uint32_t row = 0; const std::uint32_t batch : both.Batches()) {
    if (batch == batches.size()) {
      batches.push_back({cells_.size(), cells_.size() + 1});
      cells_.push_back({0});
      cells_.push_back({1});
    }
    cells_[batches[batch][row < first_count ? 0 : 1]].rows.push_back(row);
    ++row;
  }
  for (Cell& cell : cells_) {
    if (!cell.rows.empty()) Rotate(cell);
  }
  Stratify(batches);
}

void Splits::Rotate(Cell& cell) {
  // Relative to a measured value, so that a constant gene's deviations are exactly zero.
  std::vector<double> origins(genes_, kMissing);
  std::vector<double> means(genes_);
  std::vector<double> counts(genes_);
  for (const std::uint32_t row : cell.rows) {
    for (std::size_t gene = 0; gene < genes_; ++gene) {
      const double value = values_(row, gene);
      if (std::isnan(value)) continue;
      if (counts[gene]++ == 0) origins[gene] = value;
      means[gene] += (value - origins[gene] - means[gene]) / counts[gene];
      raw_squares_[cell.side][gene] += value * value;
    }
  }
  std::vector<double> lengths;
  for (const std::uint32_t row : cell.rows) {
    double& length = lengths.emplace_back();
    for (std::size_t gene = 0; gene < genes_; ++gene) {
      const double value = values_(row, gene);
      const double deviation = std::isnan(value) ? 0 : value - origins[gene] - means[gene];
      rotated_[row * genes_ + gene] = deviation;
      squares_[cell.side][gene] += deviation * deviation;
      length += deviation * deviation;
    }
  }
  // Householder's reflection spreads the last row over the others, so it had best be no outlier.
  std::swap(cell.rows[std::ranges::min_element(lengths) - lengths.begin()], cell.rows.back());
  double* last = &rotated_[cell.rows.back() * genes_];
  const double share = 1 / (std::sqrt(static_cast<double>(cell.rows.size())) + 1);
  for (std::size_t i = 0; i + 1 < cell.rows.size(); ++i) {
    double* contrast = &rotated_[cell.rows[i] * genes_];
    for (std::size_t gene = 0; gene < genes_; ++gene) contrast[gene] -= share * last[gene];
  }
  for (std::size_t gene = 0; gene < genes_; ++gene) last[gene] = origins[gene] + means[gene];
}

void Splits::Stratify(const std::vector<std::array<std::size_t, 2>>& batches) {
  std::vector<std::size_t> apart;
  std::array<std::size_t, 2> counts{};
  for (const auto& [first, second] : batches) {
    const bool has_first = cells_[first].rows.size() > 1;
    const bool has_second = cells_[second].rows.size() > 1;
    if (has_first && has_second) {
      strata_.push_back({first, second});
    } else if (has_first || has_second) {
      apart.push_back(has_first ? first : second);
      ++counts[has_first ? 0 : 1];
    }
  }
  shared_batches_ = strata_.size();
  if (counts[0] == 0 || counts[1] == 0) return;
  if (Deals(counts[0], counts[1]) >= kFewestDeals) {
    whole_ = std::move(apart);
  } else {
    confounded_batches_ = apart.size();
    strata_.push_back(std::move(apart));
  }
}

Problem Splits::Unlabelled(const std::vector<std::size_t>& cells) const {
  Problem problem{.study = both_.study, .groups = std::max(2 * both_.groups, cells.size())};
  for (const std::size_t cell : cells) {
    problem.labels.resize(problem.labels.size() + cells_[cell].rows.size(), {std::to_string(cell)});
  }
  return problem;
}

std::array<Problem, 2> Splits::Real() const {
  std::array<ExperimentRows, 2> rows;
  for (const Cell& cell : cells_) {
    rows[cell.side].insert(rows[cell.side].end(), cell.rows.begin(), cell.rows.end());
  }
  std::array<Problem, 2> problems;
  for (const int side : {0, 1}) {
    std::ranges::sort(rows[side]);
    problems[side] = values_.Select(rows[side]);
    for (Labels& labels : problems[side].labels) labels = {labels.batch};
  }
  return problems;
}

std::array<Problem, 2> Splits::Permuted(PortableRandom random) const {
  // By row: whose contrast it gets. By cell: what its last row becomes, less the mean.
  struct Draw {
    ExperimentRows sources;
    std::vector<std::vector<double>> lasts;
  };
  const auto draw = std::make_shared<Draw>();
  draw->sources.resize(both_.experiments());
  draw->lasts.resize(cells_.size());
  for (const std::vector<std::size_t>& stratum : strata_) {
    ExperimentRows rows;
    for (const std::size_t cell : stratum) {
      rows.insert(rows.end(), cells_[cell].rows.begin(), cells_[cell].rows.end() - 1);
    }
    const auto order = random.Permutation(static_cast<std::uint32_t>(rows.size()));
    for (std::size_t i = 0; i < rows.size(); ++i) draw->sources[rows[i]] = rows[order[i]];
    for (const std::size_t cell : stratum) {
      const ExperimentRows& own = cells_[cell].rows;
      std::vector<double>& last = draw->lasts[cell];
      last.resize(genes_);
      const double share = 1 / std::sqrt(static_cast<double>(own.size()));
      for (std::size_t i = 0; i + 1 < own.size(); ++i) {
        const double* contrast = Rotated(draw->sources[own[i]]);
        for (std::size_t gene = 0; gene < genes_; ++gene) last[gene] -= share * contrast[gene];
      }
    }
  }
  std::vector<std::size_t> side_of;
  for (const Cell& cell : cells_) side_of.push_back(cell.side);
  const auto order = random.Permutation(static_cast<std::uint32_t>(whole_.size()));
  for (std::size_t i = 0; i < whole_.size(); ++i)
    side_of[whole_[i]] = cells_[whole_[order[i]]].side;

  std::array<Problem, 2> problems;
  for (const std::size_t side : {0, 1}) {
    std::vector<std::size_t> cells;
    std::vector<std::pair<std::size_t, std::uint32_t>> places;
    for (std::size_t cell = 0; cell < cells_.size(); ++cell) {
      if (side_of[cell] != side) continue;
      cells.push_back(cell);
      for (const std::uint32_t row : cells_[cell].rows) places.emplace_back(cell, row);
    }
    problems[side] = Unlabelled(cells);
    problems[side].read = [this, draw, places](std::size_t i, std::span<double> values) {
      const auto [cell, row] = places[i];
      const ExperimentRows& rows = cells_[cell].rows;
      const std::vector<double>& last = draw->lasts[cell];
      const double* mean = Rotated(rows.back());
      if (last.empty()) {
        for (std::size_t gene = 0; gene < genes_; ++gene) values[gene] = values_(row, gene);
      } else if (row == rows.back()) {
        for (std::size_t gene = 0; gene < genes_; ++gene) values[gene] = mean[gene] + last[gene];
      } else {
        const double* contrast = Rotated(draw->sources[row]);
        const double share = 1 / (std::sqrt(static_cast<double>(rows.size())) + 1);
        for (std::size_t gene = 0; gene < genes_; ++gene) {
          values[gene] = mean[gene] + contrast[gene] + share * last[gene];
        }
      }
    };
  }
  return problems;
}

bool Splits::VariesInBoth(std::size_t gene) const {
  return Varies(squares_[0][gene], raw_squares_[0][gene]) &&
         Varies(squares_[1][gene], raw_squares_[1][gene]);
}

std::vector<std::string> Splits::Describe() const {
  std::vector<std::string> notes;
  if (shared_batches_ > 1) {
    notes.push_back(fmt::format("experiments are exchanged within each of {}",
                                Count(shared_batches_, "batch", "batches")));
  }
  if (!whole_.empty()) {
    notes.push_back(fmt::format("{} of one condition each are exchanged whole",
                                Count(whole_.size(), "batch", "batches")));
  }
  if (confounded_batches_ > 0) {
    notes.push_back(
        fmt::format("{} hold one condition each and are too few to exchange whole, so the test "
                    "cannot tell a difference of conditions from one of batches",
                    Count(confounded_batches_, "batch", "batches")));
  }
  return notes;
}

}  // namespace silenced
