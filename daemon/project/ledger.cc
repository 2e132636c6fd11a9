#include "daemon/project/ledger.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/data/text.h"
#include "core/silencing/estimator.h"
#include "proto/wire/convert.h"

namespace silenced {
namespace {

// The exact and the published lists, old and new, and their stored and sent forms.
constexpr std::size_t kBytesPerPublishedEdge = 12 * sizeof(Edge);

void Adopt(Study study, ProjectState& state) {
  state.study = std::move(study);
  state.settings.set_transform(static_cast<v1::Transform>(state.study.transform.kind));
  state.regulators = state.study.panel->size() > 0 ? state.study.RegulatorIndices().size()
                                                   : state.study.regulators.size();
}

void AddPerturbed(const v1::Labels& labels, std::set<std::string>& genes) {
  for (const auto* names : {&labels.knockout(), &labels.knockdown(), &labels.overexpression()}) {
    genes.insert(names->begin(), names->end());
  }
}

Study StudyOf(const stored::Project& project) {
  return {.transform = TransformOf(project.settings()),
          .regulators = {project.regulators().begin(), project.regulators().end()},
          .panel = std::make_shared<const Panel>(
              std::vector<std::string>(project.genes().begin(), project.genes().end())),
          .gene_sets = {project.gene_sets().begin(), project.gene_sets().end()}};
}

stored::Project RecordOf(const ProjectState& state) {
  const Study& study = state.study;
  stored::Project project;
  project.set_name(state.name);
  project.set_id(state.id);
  *project.mutable_settings() = state.settings;
  project.mutable_regulators()->Assign(study.regulators.begin(), study.regulators.end());
  project.mutable_genes()->Assign(study.panel->genes().begin(), study.panel->genes().end());
  project.mutable_gene_sets()->Assign(study.gene_sets.begin(), study.gene_sets.end());
  return project;
}

}  // namespace

Ledger::Draft::Draft(Ledger& ledger)
    : transaction_(ledger.store_, ledger.state_->id),
      progress_(ledger.state_->progress),
      rehearsing_(ledger.rehearsing()) {}

void Ledger::Draft::Begin(stored::Record& record, const v1::Values* values) {
  progress_.set_sequence(progress_.sequence() + 1);
  record.set_sequence(progress_.sequence());
  if (values != nullptr) {
    record.set_values(record.sequence());
    progress_.set_experiments(progress_.experiments() + 1);
    progress_.set_unix_milliseconds(record.unix_milliseconds());
    progress_.set_value_bytes(progress_.value_bytes() +
                              transaction_.PutValues(record.sequence(), *values));
  }
  transaction_.Put(record);
  added_.push_back(MemberOf(record));
  AddPerturbed(record.labels(), perturbed_);
  if (rehearsing_) rehearsed_.push_back(record);
}

void Ledger::Draft::End(stored::Record record) {
  progress_.set_sequence(progress_.sequence() + 1);
  record.set_ended(progress_.sequence());
  transaction_.Put(record);
  removed_.push_back(MemberOf(record));
}

void Ledger::Draft::Supersede(const stored::Record& old, stored::Record next) {
  End(old);
  next.set_previous(old.sequence());
  Begin(next, nullptr);
}

void Ledger::Draft::Purge(stored::Record record) {
  record.set_purged(true);
  record.mutable_labels()->clear_tags();
  if (record.ended() == 0) {
    End(std::move(record));
  } else {
    progress_.set_sequence(progress_.sequence() + 1);
    transaction_.Put(record);
  }
  progress_.set_purged(progress_.sequence());
  transaction_.DemandWipe(progress_.sequence());
}

void Ledger::Draft::SetStudy(Study study, std::optional<v1::Settings> settings) {
  progress_.set_sequence(progress_.sequence() + 1);
  study_ = std::move(study);
  settings_ = std::move(settings);
}

Ledger::Ledger(Store& store, MemoryBudget& budget, const stored::Project& project)
    : store_(store), reservation_(budget), roster_(!project.settings().quarantine_off()) {
  std::vector<Member> members;
  store.ScanRecords(project.id(), 0, [&](const stored::Record& record) {
    if (record.ended() == 0) members.push_back(MemberOf(record));
    AddPerturbed(record.labels(), perturbed_);
    return true;
  });
  roster_.Apply(members, {});

  const stored::Progress progress = store.Progress(project.id());
  ProjectState state{.name = project.name(),
                     .id = project.id(),
                     .settings = project.settings(),
                     .cut = {.sequence = progress.sequence()},
                     .progress = progress};
  Adopt(StudyOf(project), state);
  Tally(state);
  try {
    Reserve(state, roster_.groups(), perturbed_.size());
  } catch (const Error& refusal) {
    state.over_budget = refusal.what();
  }
  state_ = std::make_shared<const ProjectState>(std::move(state));
}

void Ledger::Commit(Draft& draft, const std::string& digest, v1::Acknowledgement& acknowledgement,
                    const std::function<void(const Roster&)>& annotate) {
  auto next = std::make_shared<ProjectState>(*state_);
  next->cut.sequence = draft.progress_.sequence();
  next->progress = draft.progress_;
  if (draft.settings_) next->settings = *draft.settings_;
  if (draft.study_) {
    Adopt(std::move(*draft.study_), *next);
    draft.transaction_.Put(RecordOf(*next));
  }
  // A retraction is never refused for want of memory.
  const bool grows = draft.study_ || !draft.added_.empty();
  if (grows) {
    std::erase_if(draft.perturbed_, [&](const auto& gene) { return perturbed_.contains(gene); });
    Reserve(*next, roster_.GroupsWith(draft.added_), perturbed_.size() + draft.perturbed_.size());
    next->over_budget.clear();
  }

  const std::vector<std::uint64_t> flipped = roster_.Apply(draft.added_, draft.removed_);
  try {
    Tally(*next);
    acknowledgement.set_sequence(next->cut.sequence);
    acknowledgement.set_experiments_needed(next->experiments_needed);
    if (!flipped.empty()) {
      acknowledgement.add_notes(fmt::format(
          "the median spread moved, which changed the quarantine verdict of {}; {} in quarantine "
          "now",
          Count(flipped.size(), "earlier experiment"), Count(next->quarantined, "is", "are")));
    }
    if (annotate) annotate(roster_);
    draft.transaction_.Put(draft.progress_);
    draft.transaction_.PutReceipt(digest, acknowledgement);
    if (!rehearsal_) draft.transaction_.Write();
  } catch (...) {
    roster_.Apply(draft.removed_, draft.added_);
    throw;
  }

  if (rehearsal_) {
    for (const stored::Record& record : draft.rehearsed_) rehearsal_->records[record.id()] = record;
  }
  perturbed_.merge(draft.perturbed_);
  touched_.insert(touched_.end(), flipped.begin(), flipped.end());
  for (const Member& member : draft.added_) touched_.push_back(member.key);
  for (const Member& member : draft.removed_) touched_.push_back(member.key);
  if (next->cut.sequence != state_->cut.sequence) state_ = std::move(next);
}

std::unique_ptr<Ledger> Ledger::Rehearse() const {
  auto budget = std::make_unique<MemoryBudget>(reservation_.available());
  auto copy = std::make_unique<Ledger>(store_, *budget, RecordOf(*state_));
  copy->rehearsal_ = {.base = state_->cut.sequence, .budget = std::move(budget)};
  return copy;
}

std::vector<std::string> Ledger::RehearsedInQuarantine() const {
  std::vector<std::string> ids;
  if (!rehearsal_ || roster_.quarantined() == 0) return ids;
  for (const auto& [id, record] : rehearsal_->records) {
    if (MemberOf(record).Quarantined(roster_.median())) ids.push_back(id);
  }
  std::sort(ids.begin(), ids.end());
  return ids;
}

std::optional<stored::Record> Ledger::Latest(const std::string& id) const {
  std::optional<stored::Record> record = store_.LatestWithId(state_->id, id);
  if (!rehearsal_) return record;
  if (const auto own = rehearsal_->records.find(id); own != rehearsal_->records.end()) {
    return own->second;
  }
  while (record && record->sequence() > rehearsal_->base) {
    if (record->previous() == 0) return std::nullopt;
    record = store_.Record(state_->id, record->previous());
  }
  if (record && record->ended() > rehearsal_->base) record->clear_ended();
  return record;
}

stored::Record Ledger::Known(const std::string& id) const {
  if (std::optional<stored::Record> record = Latest(id)) return std::move(*record);
  throw Error(ErrorCode::kNotFound,
              fmt::format("the project has no experiment {}, so nothing was changed; `silence "
                          "experiments` lists the IDs",
                          Quoted(id)));
}

void Ledger::Reserve(const ProjectState& state, std::size_t groups, std::size_t perturbed) {
  const std::size_t genes = state.study.panel->size();
  if (genes == 0) return;
  const std::size_t edges = std::min<std::size_t>(state.settings.top(), state.regulators * genes);
  Footprint{state.regulators, genes, state.cut.sequence, groups, perturbed}.Reserve(
      reservation_, edges * kBytesPerPublishedEdge);
}

void Ledger::Tally(ProjectState& state) const {
  state.cut.median = roster_.median();
  state.experiments = roster_.size();
  state.quarantined = roster_.quarantined();
  // The first experiment of all only gives the mean.
  const std::size_t first = state.experiments == state.quarantined ? 1 : 0;
  state.experiments_needed = kWarmUpDof - std::min(kWarmUpDof, roster_.dof()) + first;
}

}  // namespace silenced
