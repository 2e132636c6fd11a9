#include "clients/formats/inspection.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "clients/formats/file_bytes.h"
#include "clients/formats/input.h"
#include "core/data/error.h"
#include "core/data/intake.h"
#include "core/data/parallel.h"
#include "core/data/roster.h"

namespace silenced {
namespace {

// Enough to share a block among threads, and few enough that matching the genes costs little.
constexpr std::size_t kSlicesPerBlock = 8;

StoredTotals AddUpValues(std::span<const Experiment> experiments) {
  double sum = 0;
  std::size_t missing = 0;
  for (const Experiment& experiment : experiments) {
    const double* values = experiment.values.values.data();
    const std::size_t count = experiment.values.values.size();
#pragma omp simd reduction(+ : sum, missing)
    for (std::size_t i = 0; i < count; ++i) {
      const bool absent = std::isnan(values[i]);
      sum += absent ? 0 : values[i];
      missing += absent ? 1 : 0;
    }
  }
  return {missing, sum};
}

class Inspector {
 public:
  void Take(const Block& block) {
    if (block.first == 0) Settle(block);
    const std::size_t count = block.experiments.size();
    const std::size_t slices = std::min(count, kSlicesPerBlock);
    std::vector<StoredTotals> totals(slices);
    std::vector<std::string> refusals(slices);
    members_.resize(block.first + count);
    ParallelFor(slices, count * block.table.genes.size(), [&](std::size_t slice) {
      const std::size_t first = slice * count / slices;
      const auto experiments =
          std::span(block.experiments).subspan(first, (slice + 1) * count / slices - first);
      totals[slice] = AddUpValues(experiments);
      if (result_.refusal.empty())
        refusals[slice] = Screen(block, experiments, block.first + first);
    });
    for (std::size_t slice = 0; slice < slices; ++slice) {
      result_.stored.missing += totals[slice].missing;
      result_.stored.sum += totals[slice].sum;
      if (result_.refusal.empty()) result_.refusal = refusals[slice];
    }
    if (members_.size() == block.table.experiments) Conclude(*block.reader);
  }

  Inspection TakeResult() { return std::move(result_); }

 private:
  // The first block fixes the panel and the transform, as it would in a project.
  void Settle(const Block& block) {
    const std::vector<std::string>& genes = block.table.genes;
    study_.panel = std::make_shared<const Panel>(GeneMap(genes, Panel()).added());
    for (const std::uint32_t gene : GeneMap(genes, *study_.panel).Repeated()) {
      result_.repeated_genes.push_back(study_.panel->genes()[gene]);
    }
    std::vector<ValuesView> views;
    for (const Experiment& experiment : block.experiments) {
      views.push_back(experiment.values.view());
    }
    result_.transform = study_.transform.kind = ChooseTransform(views, study_.panel->size());
  }

  // Records the experiments' spreads, or returns why one is refused.
  std::string Screen(const Block& block, std::span<const Experiment> experiments,
                     std::size_t first) {
    std::vector<Offered> offered;
    for (const Experiment& experiment : experiments) {
      offered.push_back({experiment.id, experiment.values.view(), &experiment.labels});
    }
    try {
      const Admission admission = Admit(study_, block.table.genes, offered, {});
      for (std::size_t i = 0; i < offered.size(); ++i) {
        members_[first + i] = {.key = first + i, .spread = admission.experiments[i].spread};
      }
      return {};
    } catch (const Error& error) {
      std::optional<std::size_t> experiment = error.experiment;
      if (experiment) *experiment += first;
      return fmt::format("{}: {}", block.reader->Locate(experiment, error.gene), error.what());
    }
  }

  void Conclude(const Reader& reader) {
    result_.table = reader.info();
    result_.stored = reader.stored_totals().value_or(result_.stored);
    if (!result_.refusal.empty()) return;
    Roster roster(true);
    roster.Apply(members_, {});
    for (const Member& member : members_) {
      if (!member.Quarantined(roster.median())) continue;
      result_.suspicious.push_back(result_.table.named ? result_.table.ids[member.key]
                                                       : reader.Locate(member.key, {}));
    }
  }

  Inspection result_;
  Study study_;
  std::vector<Member> members_;
};

}  // namespace

Inspection Inspect(const std::filesystem::path& path, const ReadOptions& options,
                   const std::function<void(double share)>& progress) {
  Inspector inspector;
  ReadInput({.files = {path}, .read = options}, [&](const Block& block) {
    inspector.Take(block);
    progress(block.progress);
  });
  Inspection inspection = inspector.TakeResult();
  inspection.file = DisplayName(path);
  return inspection;
}

}  // namespace silenced
