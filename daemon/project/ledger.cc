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

Ledger::Draft::Draft(Ledger& ledger) : transaction_(ledger.store_, ledger.state_->id) {
  progress_.set_sequence(ledger.state_->cut.sequence);
  progress_.set_value_bytes(ledger.state_->value_bytes);
}

void Ledger::Draft::Begin(stored::Record& record, const v1::Values* values) {
  progress_.set_sequence(progress_.sequence() + 1);
  record.set_sequence(progress_.sequence());
  if (values != nullptr) {
    record.set_values(record.sequence());
    progress_.set_value_bytes(progress_.value_bytes() +
                              transaction_.PutValues(record.sequence(), *values));
  }
  transaction_.Put(record);
  added_.push_back(MemberOf(record));
}

void Ledger::Draft::End(stored::Record record) {
  progress_.set_sequence(progress_.sequence() + 1);
  record.set_ended(progress_.sequence());
  transaction_.Put(record);
  removed_.push_back(MemberOf(record));
}

void Ledger::Draft::SetStudy(Study study) {
  progress_.set_sequence(progress_.sequence() + 1);
  study_ = std::move(study);
}

Ledger::Ledger(Store& store, MemoryBudget& budget, const stored::Project& project)
    : store_(store), reservation_(budget), roster_(!project.settings().quarantine_off()) {
  std::vector<Member> members;
  store.ScanRecords(project.id(), 0, [&](const stored::Record& record) {
    if (record.ended() == 0) members.push_back(MemberOf(record));
    return true;
  });
  roster_.Apply(members, {});

  const stored::Progress progress = store.Progress(project.id());
  ProjectState state{.name = project.name(),
                     .id = project.id(),
                     .settings = project.settings(),
                     .cut = {.sequence = progress.sequence()},
                     .value_bytes = progress.value_bytes()};
  Adopt(StudyOf(project), state);
  Tally(state);
  try {
    Reserve(state, roster_.groups());
  } catch (const Error& refusal) {
    state.over_budget = refusal.what();
  }
  state_ = std::make_shared<const ProjectState>(std::move(state));
}

void Ledger::Commit(Draft& draft, const std::string& digest, v1::Acknowledgement& acknowledgement,
                    const std::function<void(const Roster&)>& annotate) {
  auto next = std::make_shared<ProjectState>(*state_);
  next->cut.sequence = draft.progress_.sequence();
  next->value_bytes = draft.progress_.value_bytes();
  if (draft.study_) {
    Adopt(std::move(*draft.study_), *next);
    draft.transaction_.Put(RecordOf(*next));
  }
  // A retraction is never refused for want of memory.
  const bool grows = draft.study_ || !draft.added_.empty();
  if (grows) {
    Reserve(*next, roster_.GroupsWith(draft.added_));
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
    draft.transaction_.Write();
  } catch (...) {
    roster_.Apply(draft.removed_, draft.added_);
    throw;
  }

  touched_.insert(touched_.end(), flipped.begin(), flipped.end());
  for (const Member& member : draft.added_) touched_.push_back(member.key);
  for (const Member& member : draft.removed_) touched_.push_back(member.key);
  if (next->cut.sequence != state_->cut.sequence) state_ = std::move(next);
}

void Ledger::Reserve(const ProjectState& state, std::size_t groups) {
  const std::size_t genes = state.study.panel->size();
  if (genes == 0) return;
  const std::size_t edges = std::min<std::size_t>(state.settings.top(), state.regulators * genes);
  Footprint{state.regulators, genes, state.cut.sequence, groups}.Reserve(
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
