#include "core/data/dataset.h"

#include <fmt/core.h>

#include <unordered_set>
#include <utility>

#include "core/data/error.h"
#include "core/data/text.h"

namespace silenced {

Dataset::Dataset(const DatasetOptions& options)
    : study_{.transform = options.transform, .regulators = options.regulators},
      intake_(options.intake),
      roster_(options.quarantine) {}

std::vector<std::string> Dataset::Add(std::span<const std::string> genes,
                                      std::vector<Experiment> experiments) {
  std::vector<Offered> offered;
  offered.reserve(experiments.size());
  for (const Experiment& experiment : experiments) {
    offered.push_back({experiment.id, experiment.values.view(), &experiment.labels});
  }
  Admission admission = Admit(study_, genes, offered, intake_);

  std::unordered_map<std::string, std::uint64_t> fresh;
  std::vector<std::size_t> kept;
  for (std::size_t i = 0; i < experiments.size(); ++i) {
    const std::string& id = experiments[i].id;
    const std::uint64_t content =
        admission.experiments[i].fingerprint + Fingerprint(experiments[i].labels);
    auto known = contents_.find(id);
    if (known == contents_.end()) {
      bool is_new = false;
      std::tie(known, is_new) = fresh.emplace(id, content);
      if (is_new) kept.push_back(i);
    }
    if (known->second != content) {
      Error error(ErrorCode::kConflict,
                  fmt::format("the ID {} is taken by an experiment with other content; rename one",
                              Quoted(id)));
      error.experiment = i;
      throw error;
    }
  }

  study_ = std::move(admission.study);
  contents_.merge(fresh);
  duplicates_ += experiments.size() - kept.size();
  std::vector<Member> members;
  for (const std::size_t i : kept) {
    Admitted& admitted = admission.experiments[i];
    const Labels& labels = experiments[i].labels;
    members.push_back(
        {entries_.size(), HashBytes(labels.batch), admitted.pattern, admitted.spread});
    entries_.push_back(
        {experiments[i].id, labels,
         std::move(admitted.rearranged ? *admitted.rearranged : experiments[i].values),
         study_.panel->size(), admitted.fingerprint, members.back()});
  }
  roster_.Apply(members, {});
  return std::move(admission.notes);
}

std::vector<std::string> Dataset::Notes() const {
  std::vector<std::string> quarantined;
  LoneBatches lone;
  std::vector<std::string> copies;
  std::unordered_set<std::uint64_t> seen;
  for (const Entry& entry : entries_) {
    if (Quarantined(entry)) quarantined.push_back(entry.id);
    lone.Check(roster_, entry.labels.batch);
    if (!seen.insert(entry.fingerprint).second && !IsUnnamed(entry.id, entry.fingerprint)) {
      copies.push_back(entry.id);
    }
  }
  std::vector<std::string> notes;
  if (duplicates_ > 0) notes.push_back("skipped " + Count(duplicates_, "duplicate experiment"));
  if (!copies.empty()) notes.push_back(DescribeCopies(copies));
  if (!quarantined.empty()) {
    notes.push_back(fmt::format(
        "quarantined {} with a spread ten times off the median (--quarantine off keeps all): {}",
        Count(quarantined.size(), "experiment"), Sample(quarantined)));
  }
  if (auto note = lone.Note()) notes.push_back(std::move(*note));
  return notes;
}

}  // namespace silenced
