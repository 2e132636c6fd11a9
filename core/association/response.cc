#include "core/association/response.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "core/association/ranks.h"
#include "core/data/dose.h"
#include "core/data/error.h"
#include "core/data/parallel.h"
#include "core/data/text.h"
#include "core/statistics/perturbations.h"

namespace silenced {
namespace {

using Doses = std::vector<std::vector<SlotDose>>;

// Both need at least one value.
double MedianOf(std::vector<double>& values) {
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::nth_element(values.begin(), middle, values.end());
  return values.size() % 2 == 1 ? *middle
                                : (*middle + *std::max_element(values.begin(), middle)) / 2;
}

// Exact for a gene that is constant, which then responds to nothing.
double MeanOf(const std::vector<double>& values) {
  double sum = 0;
  for (const double value : values) sum += value - values[0];
  return values[0] + sum / static_cast<double>(values.size());
}

// Turns one batch's experiments, which are rows of `width`, into changes. A missing one is zero.
void SubtractBaseline(std::span<double> rows, std::size_t width,
                      std::span<const std::size_t> controls) {
  const std::size_t count = rows.size() / width;
  ParallelFor(width, rows.size() * 8, [&](std::size_t gene) {
    std::vector<double> values;
    const auto take = [&](std::size_t row) {
      if (!std::isnan(rows[row * width + gene])) values.push_back(rows[row * width + gene]);
    };
    for (const std::size_t row : controls) take(row);
    const bool controlled = !values.empty();
    for (std::size_t row = 0; row < count && !controlled; ++row) take(row);
    const double level = values.empty() ? 0 : controlled ? MeanOf(values) : MedianOf(values);
    for (std::size_t row = 0; row < count; ++row) {
      double& cell = rows[row * width + gene];
      cell = std::isnan(cell) ? 0 : cell - level;
    }
  });
}

// The running statistics measure from a batch's mean. Here they get changes, in a batch at zero.
Responses FitChanges(const Problem& problem, const Doses& doses, Baseline baseline, Run& run,
                     double share) {
  const std::size_t width = TilesFor(problem.genes()) * kTile;
  std::map<std::uint64_t, Batch> zero;
  zero[0].Add(std::vector<double>(width));
  Perturbations perturbations;
  std::size_t uncontrolled = 0;
  for (const std::vector<std::uint32_t>& members : MembersOfBatches(problem)) {
    std::vector<std::size_t> controls;
    for (std::size_t row = 0; row < members.size(); ++row) {
      if (doses[members[row]].empty()) controls.push_back(row);
    }
    if (baseline == Baseline::kMedian) {
      controls.clear();
    } else if (controls.empty()) {
      ++uncontrolled;
    }
    Buffer rows(members.size() * width);
    ParallelFor(members.size(), rows.size(), [&](std::size_t row) {
      problem.read(members[row], {rows.data() + row * width, problem.genes()});
    });
    SubtractBaseline({rows.data(), rows.size()}, width, controls);
    for (std::size_t row = 0; row < members.size(); ++row) {
      perturbations.Tally(0, zero[0], {rows.data() + row * width, width}, doses[members[row]], 1);
      run.Advance(share / static_cast<double>(problem.experiments()));
    }
  }
  if (uncontrolled > 0) {
    run.Note(
        fmt::format("each gene's median stands in for the wild type in {} with no unlabelled "
                    "experiment",
                    Count(uncontrolled, "batch", "batches")));
  }
  Responses responses;
  perturbations.Estimate(zero, responses);
  return responses;
}

}  // namespace

PairMatrix MeasureResponses(const Problem& problem, Baseline baseline, Run& run, double share) {
  const Panel& panel = *problem.study.panel;
  Doses doses(problem.experiments());
  std::set<std::uint32_t> perturbed;
  for (std::size_t i = 0; i < doses.size(); ++i) {
    for (const Dose& dose : DosesOf(problem.labels[i], panel)) {
      doses[i].emplace_back(dose.gene, dose.amount);
      perturbed.insert(dose.gene);
    }
  }
  if (perturbed.empty()) {
    throw Error(
        "responses need labelled perturbations; name the perturbed genes in a column knockout, "
        "knockdown or overexpression of a sample sheet (--samples)");
  }
  // The experiments; and for each perturbed gene its sums, its responses and their design.
  run.Reserve((doses.size() + 4 * perturbed.size()) * (panel.size() + kTile) * sizeof(double),
              "measuring the responses");
  const Responses responses = FitChanges(problem, doses, baseline, run, share);

  const std::vector<std::uint32_t> listed = problem.study.RegulatorIndices();
  std::vector<std::uint32_t> genes;
  std::vector<std::span<const double>> columns;
  std::vector<std::string> unmoved;
  for (std::size_t row = 0; row < responses.slots.size(); ++row) {
    const std::uint32_t gene = responses.slots[row];
    if (!std::binary_search(listed.begin(), listed.end(), gene)) continue;
    if (responses.Row(row)[gene] > 0) {
      genes.push_back(gene);
      columns.push_back(responses.Row(row));
    } else {
      unmoved.push_back(panel.genes()[gene]);
    }
  }
  if (genes.empty()) {
    throw Error(unmoved.empty()
                    ? "no listed regulator is labelled as perturbed; leave out --regulators"
                    : "no perturbed regulator moved as its label says; check the sample sheet");
  }
  if (!unmoved.empty()) {
    run.Note(fmt::format("left out {} that did not move as labelled: {}",
                         Count(unmoved.size(), "regulator"), Sample(unmoved)));
  }
  for (std::uint32_t gene = 0, next = 0; gene < panel.size(); ++gene) {
    if (next < columns.size() && genes[next] == gene) {
      ++next;
    } else {
      genes.push_back(gene);
    }
  }

  PairMatrix g(std::move(genes), columns.size(), run);
  ParallelFor(TilesFor(g.rows()), g.cells().size(), [&](std::size_t band) {
    for (std::size_t j = 0; j < columns.size(); ++j) {
      for (std::size_t i = band * kTile; i < std::min(g.rows(), (band + 1) * kTile); ++i) {
        g.Row(i)[j] = columns[j][g.genes()[i]] / columns[j][g.genes()[j]];
      }
    }
  });
  return g;
}

}  // namespace silenced
