#include "core/resampling/expression.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/data/dose.h"
#include "core/data/parallel.h"

namespace silenced {

Expression::Expression(const Problem& problem)
    : problem_(problem), genes_(problem.genes()), values_(problem.experiments() * genes_) {
  ParallelFor(problem.experiments(), values_.size(), [&](std::size_t row) {
    problem.read(row, {&values_[row * genes_], genes_});
  });
}

void Expression::Shuffle(const Design& design, PortableRandom random) {
  std::vector<std::pair<double*, double>> perturbed;
  for (std::size_t row = 0; row < problem_.experiments(); ++row) {
    for (const Dose& dose : DosesOf(problem_.labels[row], *problem_.study.panel)) {
      double& cell = values_[row * genes_ + dose.gene];
      if (!std::isnan(cell)) perturbed.emplace_back(&cell, std::exchange(cell, kMissing));
    }
  }
  std::vector<double*> cells;
  for (std::size_t gene = 0; gene < genes_; ++gene) {
    for (const ExperimentRows& rows : design.batches()) {
      cells.clear();
      for (const std::uint32_t row : rows) {
        double& cell = values_[row * genes_ + gene];
        if (std::isnan(cell)) continue;
        cells.push_back(&cell);
        std::swap(cell, *cells[random.Below(cells.size())]);
      }
    }
  }
  for (const auto& [cell, value] : perturbed) *cell = value;
}

Problem Expression::Select(const ExperimentRows& rows) const {
  Problem selected{.study = problem_.study, .groups = problem_.groups};
  selected.labels.reserve(rows.size());
  for (const std::uint32_t row : rows) {
    const Labels& own = problem_.labels[row];
    // No method reads the tags, which can be many.
    selected.labels.push_back({own.batch, {}, own.knockout, own.knockdown, own.overexpression});
  }
  selected.read = [this, rows](std::size_t i, std::span<double> values) {
    std::copy_n(&values_[rows[i] * genes_], genes_, values.begin());
  };
  return selected;
}

}  // namespace silenced
