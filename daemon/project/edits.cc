#include "daemon/project/edits.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <unordered_set>
#include <utility>

#include "core/data/intake.h"
#include "core/data/text.h"
#include "daemon/project/settings.h"
#include "daemon/store/keys.h"
#include "daemon/store/parsing.h"
#include "proto/wire/convert.h"

namespace silenced {
namespace {

using Ids = google::protobuf::RepeatedPtrField<std::string>;

Ids IdsInBatch(const Ledger& ledger, const std::string& batch) {
  Ids ids;
  std::set<std::string> others;
  ledger.store().ScanRecords(ledger.state()->id, 0, [&](const stored::Record& record) {
    if (record.ended() != 0) return true;
    if (record.labels().batch() == batch) ids.Add(std::string(record.id()));
    others.insert(record.labels().batch());
    return true;
  });
  if (!ids.empty()) return ids;
  others.erase("");
  throw Error(ErrorCode::kNotFound,
              fmt::format("no experiment is in the batch {}; {}", Quoted(batch),
                          others.empty() ? "the project has no named batches"
                                         : "the batches are " +
                                               Sample(std::vector(others.begin(), others.end()))));
}

// Gives each experiment the version that `edit` makes of it, unless that returns false.
v1::Acknowledgement Revise(Ledger& ledger, const Ids& ids, const std::string& digest,
                           const std::function<bool(int index, stored::Record&)>& edit) {
  Ledger::Draft draft(ledger);
  v1::Acknowledgement answer;
  std::unordered_set<std::string_view> seen;
  std::vector<stored::Record> revised;
  for (int i = 0; i < ids.size(); ++i) {
    const stored::Record old = ledger.Known(ids[i]);
    if (old.purged()) {
      throw Error(ErrorCode::kConflict,
                  fmt::format("the experiment {} has been purged", Quoted(old.id())));
    }
    if (old.ended() != 0) {
      throw Error(ErrorCode::kConflict,
                  fmt::format("the experiment {} is retracted; restore it with `silence send "
                              "--replace`",
                              Quoted(old.id())));
    }
    if (!seen.insert(ids[i]).second) {
      throw Error(fmt::format("the ID {} is given twice; give it once", Quoted(old.id())));
    }
    stored::Record next = old;
    const bool changed = edit(i, next);
    if (changed) draft.Supersede(old, revised.emplace_back(std::move(next)));
    answer.add_outcomes(changed ? v1::OUTCOME_REPLACED : v1::OUTCOME_DUPLICATE);
  }
  ledger.Commit(draft, digest, answer, [&](const Roster& roster) {
    LoneBatches lone;
    for (const stored::Record& record : revised) lone.Check(roster, record.labels().batch());
    if (auto note = lone.Note()) answer.add_notes(std::move(*note));
  });
  return answer;
}

// Tells of what a purge leaves: copies under other IDs, and pins that rest on the purged.
void NoteRemains(const Ledger& ledger, const std::vector<stored::Record>& purged,
                 v1::Acknowledgement& answer) {
  const std::uint64_t project = ledger.state()->id;
  std::unordered_set<std::uint64_t> fingerprints;
  std::unordered_set<std::string_view> ids;
  for (const stored::Record& record : purged) {
    fingerprints.insert(record.fingerprint());
    ids.insert(record.id());
  }
  std::set<std::string> copies;
  ledger.store().ScanRecords(project, 0, [&](const stored::Record& record) {
    if (!record.purged() && fingerprints.contains(record.fingerprint()) &&
        !ids.contains(record.id())) {
      copies.insert(record.id());
    }
    return true;
  });
  if (!copies.empty()) {
    answer.add_notes(fmt::format("the same values are still stored as {}; purge those too",
                                 Sample(std::vector(copies.begin(), copies.end()))));
  }
  std::vector<std::string> pins;
  for (const v1::Pin& pin : AllStored<v1::Pin>(ledger.store().database(), keys::Pins(project))) {
    const Cut cut{pin.revision().sequence()};
    if (std::ranges::any_of(purged, [&](const auto& record) { return cut.Stores(record); })) {
      pins.push_back(pin.name());
    }
  }
  if (!pins.empty()) {
    answer.add_notes("these pins keep their edges, but can no longer be exported: " + Sample(pins));
  }
}

}  // namespace

v1::Acknowledgement Retract(Ledger& ledger, const v1::RetractRequest& request,
                            const std::string& digest) {
  v1::Acknowledgement answer;
  if (request.has_batch()) {
    if (!request.ids().empty()) throw Error("retract either some IDs or a batch, not both");
    *answer.mutable_ids() = IdsInBatch(ledger, request.batch());
  }
  Ledger::Draft draft(ledger);
  std::unordered_set<std::string_view> seen;
  for (const std::string& id : request.has_batch() ? answer.ids() : request.ids()) {
    const stored::Record record = ledger.Known(id);
    const bool counts = record.ended() == 0 && seen.insert(id).second;
    if (counts) draft.End(record);
    answer.add_outcomes(counts ? v1::OUTCOME_RETRACTED : v1::OUTCOME_DUPLICATE);
  }
  ledger.Commit(draft, digest, answer);
  return answer;
}

v1::Acknowledgement Purge(Ledger& ledger, const v1::PurgeRequest& request,
                          const std::string& digest) {
  v1::Acknowledgement answer;
  std::unordered_set<std::string_view> seen;
  std::vector<stored::Record> versions;
  for (const std::string& id : request.ids()) {
    stored::Record latest = ledger.Known(id);
    const bool fresh = !latest.purged() && seen.insert(id).second;
    answer.add_outcomes(fresh ? v1::OUTCOME_PURGED : v1::OUTCOME_DUPLICATE);
    if (!fresh) continue;
    versions.push_back(std::move(latest));
    while (const std::uint64_t previous = versions.back().previous()) {
      versions.push_back(ledger.store().Record(ledger.state()->id, previous));
    }
  }
  NoteRemains(ledger, versions, answer);
  Ledger::Draft draft(ledger);
  for (stored::Record& version : versions) draft.Purge(std::move(version));
  ledger.Commit(draft, digest, answer);
  return answer;
}

v1::Acknowledgement Release(Ledger& ledger, const v1::ReleaseRequest& request,
                            const std::string& digest) {
  return Revise(ledger, request.ids(), digest, [](int, stored::Record& record) {
    const bool was_released = record.released();
    record.set_released(true);
    return !was_released;
  });
}

v1::Acknowledgement Relabel(Ledger& ledger, const v1::RelabelRequest& request,
                            const std::string& digest) {
  if (request.labels_size() != request.ids_size()) throw Error("give labels for each ID");
  return Revise(ledger, request.ids(), digest, [&](int index, stored::Record& record) {
    const Labels labels = FromWire(request.labels(index));
    CheckLabels(labels, *ledger.state()->study.panel);
    if (labels == FromWire(record.labels())) return false;
    *record.mutable_labels() = ToWire(labels);
    return true;
  });
}

v1::Acknowledgement Configure(Ledger& ledger, const v1::ConfigureRequest& request,
                              const std::string& digest, const Limits& limits) {
  v1::Settings settings = ledger.state()->settings;
  if (request.has_top()) settings.set_top(request.top());
  if (request.has_tolerance()) settings.set_tolerance(request.tolerance());

  v1::Acknowledgement answer;
  Study study = ledger.state()->study;
  if (request.has_regulators()) {
    study.regulators = RegulatorList(request.regulators().names(), limits);
    std::string note = study.panel->size() > 0 ? study.CheckRegulators() : "";
    if (!note.empty()) answer.add_notes(std::move(note));
  }
  Ledger::Draft draft(ledger);
  draft.SetStudy(std::move(study), Completed(std::move(settings), limits));
  ledger.Commit(draft, digest, answer);
  return answer;
}

}  // namespace silenced
