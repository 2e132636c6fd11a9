#include "core/data/intake.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <functional>

#include "core/data/dose.h"
#include "core/data/error.h"
#include "core/data/parallel.h"
#include "core/data/text.h"
#include "core/data/vectorised.h"

namespace silenced {
namespace {

constexpr std::size_t kFewestGenesForSpread = 100;

std::vector<std::string> Names(std::span<const std::uint32_t> genes, const Panel& panel) {
  std::vector<std::string> names;
  for (const std::uint32_t gene : genes) names.push_back(panel.genes()[gene]);
  return names;
}

void CheckGeneCount(std::size_t genes, std::size_t limit) {
  if (genes <= limit) return;
  throw Error(ErrorCode::kTooLarge,
              fmt::format("{} are over the limit of {}; use fewer genes, or check that genes and "
                          "experiments are not swapped",
                          Count(genes, "gene"), Count(limit, "gene")));
}

void CheckGeneNames(std::span<const std::string> genes) {
  for (std::size_t gene = 0; gene < genes.size(); ++gene) {
    try {
      CheckName(genes[gene], "gene name");
    } catch (Error& error) {
      error.gene = gene;
      throw;
    }
  }
}

// Runs `step` for each experiment on all threads, and lays any error at that experiment's door.
void ForEach(std::span<const Offered> experiments,
             const std::function<void(const Offered&, std::size_t index)>& step) {
  // One experiment is not worth waking a thread for.
  const std::size_t work = (experiments.size() - 1) * experiments.front().values.values.size();
  ParallelFor(experiments.size(), work, [&](std::size_t i) {
    try {
      step(experiments[i], i);
    } catch (const Error& cause) {
      const std::string_view id = experiments[i].id;
      Error error(cause.code, fmt::format("experiment {}: {}",
                                          id.empty() ? "with no name" : Quoted(id), cause.what()));
      error.experiment = i;
      error.gene = cause.gene;
      throw error;
    }
  });
}

std::string DescribeDifference(const GeneMap& map, const Panel& panel) {
  const auto part = [](std::span<const std::string> names, std::string_view what) {
    return fmt::format("{} {}{}", names.size(), what,
                       names.empty() ? "" : fmt::format(" ({})", Sample(names, 3)));
  };
  return fmt::format("{} matched, {}, {}", map.distinct() - map.added().size(),
                     part(map.added(), "new"), part(Names(map.absent(), panel), "absent"));
}

// Grows the study's panel by the map's new genes, if the rules allow it.
void MatchPanel(const GeneMap& map, const IntakeOptions& options, Admission& admission) {
  Study& study = admission.study;
  if (map.added().empty() && map.absent().empty()) return;

  const Panel& panel = *study.panel;
  const std::uint64_t gene_set = panel.fingerprinter().gene_set() +
                                 Fingerprinter(map.added()).gene_set() -
                                 Fingerprinter(Names(map.absent(), panel)).gene_set();
  if (std::count(study.gene_sets.begin(), study.gene_sets.end(), gene_set) > 0) return;

  if (panel.size() > 0) {
    if (!options.accept_panel) {
      throw Error(ErrorCode::kConflict,
                  fmt::format("the genes differ from the panel: {}; if that is intended, confirm "
                              "it with --accept-panel",
                              DescribeDifference(map, panel)));
    }
    admission.notes.push_back("accepted genes that differ from the panel: " +
                              DescribeDifference(map, panel));
  }
  study.gene_sets.push_back(gene_set);
  admission.study_changed = true;
  if (map.added().empty()) return;

  CheckGeneCount(panel.size() + map.added().size(), options.max_genes);
  std::vector<std::string> genes = panel.genes();
  genes.insert(genes.end(), map.added().begin(), map.added().end());
  study.panel = std::make_shared<const Panel>(std::move(genes));
  if (std::string note = study.CheckRegulators(); !note.empty()) {
    admission.notes.push_back(std::move(note));
  }
}

void SettleTransform(std::span<const Offered> experiments, std::size_t genes,
                     Admission& admission) {
  TransformKind& kind = admission.study.transform.kind;
  if (kind != TransformKind::kAutomatic) return;
  std::vector<ValuesView> views;
  for (const Offered& experiment : experiments) views.push_back(experiment.values);
  kind = ChooseTransform(views, genes);
  admission.study_changed = true;
  admission.notes.push_back(DescribeChoice(kind));
}

// Of the measured values, and so many further zeros.
VECTORISED double Deviation(std::span<const double> values, double zeros) {
  const double* data = values.data();
  double sum = 0;
  double count = zeros;
#pragma omp simd reduction(+ : sum, count)
  for (std::size_t i = 0; i < values.size(); ++i) {
    sum += std::isnan(data[i]) ? 0 : data[i];
    count += std::isnan(data[i]) ? 0 : 1;
  }
  const double mean = sum / count;
  double squares = 0;
#pragma omp simd reduction(+ : squares)
  for (std::size_t i = 0; i < values.size(); ++i) {
    squares += std::isnan(data[i]) ? 0 : (data[i] - mean) * (data[i] - mean);
  }
  return std::sqrt((squares + zeros * mean * mean) / count);
}

double Spread(const Transform& transform, ValuesView stored, std::size_t genes) {
  const auto zeros = static_cast<double>(genes - stored.values.size());
  if (transform.kind == TransformKind::kNone) return Deviation(stored.values, zeros);
  std::vector<double> values(stored.values.begin(), stored.values.end());
  Apply(transform, values);
  return Deviation(values, zeros);
}

}  // namespace

void CheckShape(ValuesView values, std::size_t genes) {
  const auto& positions = values.positions;
  if (!values.sparse && (values.values.size() != genes || !positions.empty())) {
    throw Error(fmt::format("it has {} for {}; send one for each gene, or sparse values",
                            Count(values.values.size(), "value"), Count(genes, "gene")));
  }
  if (values.sparse && (positions.size() != values.values.size() ||
                        std::adjacent_find(positions.begin(), positions.end(),
                                           std::greater_equal()) != positions.end() ||
                        (!positions.empty() && positions.back() >= genes))) {
    throw Error("sparse values need one position each, ascending and within the genes");
  }
  if (values.values.size() == genes &&
      std::all_of(values.values.begin(), values.values.end(),
                  [](double value) { return std::isnan(value); })) {
    throw Error("every value is missing; leave it out");
  }
}

Admission Admit(const Study& study, std::span<const std::string> genes,
                std::span<const Offered> experiments, const IntakeOptions& options) {
  if (genes.empty() || experiments.empty()) throw Error("there are no genes or no experiments");
  CheckGeneCount(genes.size(), options.max_genes);
  const GeneMap map(genes, *study.panel);
  if (!map.added().empty()) CheckGeneNames(genes);
  ForEach(experiments, [&](const Offered& experiment, std::size_t) {
    if (!experiment.id.empty()) CheckName(experiment.id, "experiment ID");
    CheckShape(experiment.values, genes.size());
  });

  Admission admission{.study = study};
  MatchPanel(map, options, admission);
  SettleTransform(experiments, map.distinct(), admission);
  const Transform& transform = admission.study.transform;
  const Panel& panel = *admission.study.panel;

  const std::vector<std::uint32_t> repeated = map.Repeated();
  std::atomic<std::size_t> summed = 0;
  admission.experiments.resize(experiments.size());
  ForEach(experiments, [&](const Offered& experiment, std::size_t index) {
    CheckLabels(*experiment.labels, panel);
    CheckValues(transform, experiment.values, genes);
    const bool sum = !repeated.empty() &&
                     (transform.kind == TransformKind::kLogCpm || AreCounts(experiment.values));
    summed += sum ? 1 : 0;
    Admitted& admitted = admission.experiments[index];
    if (!map.identity()) admitted.rearranged = map.ToPanel(experiment.values, sum);
    const ValuesView placed = admitted.rearranged ? admitted.rearranged->view() : experiment.values;
    admitted.fingerprint = panel.fingerprinter()(placed);
    admitted.pattern = panel.fingerprinter().Pattern(placed);
    admitted.spread =
        map.distinct() < kFewestGenesForSpread ? kMissing : Spread(transform, placed, panel.size());
  });
  if (!repeated.empty()) {
    admission.notes.push_back(fmt::format(
        "{} repeated, and the repeats are {}: {}",
        Count(repeated.size(), "gene name is", "gene names are"),
        summed == 0                    ? "averaged"
        : summed == experiments.size() ? "summed, being counts"
                                       : "summed in experiments of counts and averaged in others",
        Sample(Names(repeated, panel))));
  }
  return admission;
}

void CheckLabels(const Labels& labels, const Panel& panel) {
  DosesOf(labels, panel);
  if (!labels.batch.empty()) CheckName(labels.batch, "batch name");
  for (const auto& tag : labels.tags) CheckName(tag.first, "tag name");
}

std::string DescribeCopies(std::span<const std::string> copies) {
  return fmt::format("warning: {} the same values as one under another name, and both count: {}",
                     Count(copies.size(), "experiment has", "experiments have"), Sample(copies));
}

bool IsUnnamed(std::string_view id, std::uint64_t fingerprint) {
  std::string stem = UnnamedId(fingerprint, 0);
  stem.pop_back();
  return id.starts_with(stem);
}

}  // namespace silenced
