#include "daemon/project/ingest.h"

#include <fmt/core.h>

#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "core/data/intake.h"
#include "core/data/text.h"
#include "proto/wire/convert.h"

namespace silenced {
namespace {

// Labels that were corrected after sending do not make the original a stranger.
bool SameContent(const stored::Record& known, const stored::Record& sent) {
  return known.fingerprint() == sent.fingerprint() &&
         (known.sent_labels() == sent.sent_labels() ||
          Fingerprint(FromWire(known.labels())) == sent.sent_labels());
}

Error Taken(const stored::Record& known, const stored::Record& sent, std::string_view remedy,
            std::size_t index) {
  Error error(
      ErrorCode::kConflict,
      fmt::format("the ID {} is taken by an experiment with other {}; {}", Quoted(sent.id()),
                  known.fingerprint() == sent.fingerprint() ? "labels" : "values", remedy));
  error.experiment = index;
  return error;
}

// One SendRequest on its way into a draft.
class Sending {
 public:
  Sending(Ledger& ledger, const v1::SendRequest& request)
      : ledger_(ledger), project_(ledger.state()->id), request_(request), draft_(ledger) {}

  v1::Acknowledgement Run(const std::string& digest, const Limits& limits) {
    const std::vector<std::string> named(request_.genes().begin(), request_.genes().end());
    const Study& study = ledger_.state()->study;
    const bool as_panel = named.empty() && request_.panel_hash() != 0;
    if (as_panel && request_.panel_hash() != study.panel->hash()) {
      throw Error(ErrorCode::kNotFound, "the panel has another hash; send the genes' names");
    }
    std::vector<Labels> labels(request_.experiments_size());
    std::vector<Offered> offered;
    for (const v1::Experiment& experiment : request_.experiments()) {
      Labels& own = labels[offered.size()] = FromWire(experiment.labels());
      offered.push_back({experiment.id(), View(experiment.values()), &own});
    }
    const std::vector<std::string>& genes = as_panel ? study.panel->genes() : named;
    Admission admission = Admit(study, genes, offered, {request_.accept_panel(), limits.genes});
    Name(genes, offered);

    for (std::string& note : admission.notes) answer_.add_notes(std::move(note));
    if (admission.study_changed) draft_.SetStudy(admission.study);
    for (std::size_t i = 0; i < offered.size(); ++i) {
      Admitted& admitted = admission.experiments[i];
      stored::Record record = NewRecord(i, admitted, labels[i], admission.study.panel->size());
      answer_.add_outcomes(Place(i, std::move(record), admitted.rearranged));
      admitted.rearranged.reset();
    }
    if (!copies_.empty()) answer_.add_notes(DescribeCopies(copies_));
    if (!purged_.empty()) {
      answer_.add_notes(fmt::format("{} not stored, since the ID or the values were purged: {}",
                                    Count(purged_.size(), "experiment is", "experiments are"),
                                    Sample(purged_)));
    }
    ledger_.Commit(draft_, digest, answer_, [&](const Roster& roster) { Annotate(roster); });
    for (std::string& id : ledger_.RehearsedInQuarantine()) {
      answer_.add_rehearsal_quarantined(std::move(id));
    }
    return std::move(answer_);
  }

 private:
  void Name(std::span<const std::string> genes, std::span<const Offered> offered) {
    std::optional<Fingerprinter> fingerprinter;
    for (int i = 0; const Offered& experiment : offered) {
      const std::uint64_t earlier = request_.experiments(i++).earlier();
      std::string& id = ids_.emplace_back(experiment.id);
      if (!id.empty()) continue;
      if (!fingerprinter) fingerprinter.emplace(genes);
      id = UnnamedId((*fingerprinter)(experiment.values), earlier);
    }
    if (fingerprinter) answer_.mutable_ids()->Assign(ids_.begin(), ids_.end());
  }

  stored::Record NewRecord(std::size_t index, const Admitted& admitted, const Labels& labels,
                           std::size_t genes) const {
    stored::Record record;
    record.set_id(ids_[index]);
    *record.mutable_labels() = ToWire(labels);
    record.set_genes(genes);
    record.set_fingerprint(admitted.fingerprint);
    record.set_sent_labels(Fingerprint(labels));
    record.set_pattern(admitted.pattern);
    record.set_spread(admitted.spread);
    record.set_unix_milliseconds(now_);
    record.set_sender(request_.sender());
    return record;
  }

  // A dry run goes on, to find every conflict.
  v1::Outcome Refuse(const Error& conflict) {
    constexpr int kMostNotes = 10;
    if (!ledger_.rehearsing()) throw Error(conflict);
    if (answer_.notes_size() < kMostNotes) answer_.add_notes(conflict.what());
    return v1::OUTCOME_REFUSED;
  }

  v1::Outcome Place(std::size_t index, stored::Record record,
                    const std::optional<Values>& rearranged) {
    if (const auto earlier = current_.find(record.id()); earlier != current_.end()) {
      if (SameContent(earlier->second, record)) return v1::OUTCOME_DUPLICATE;
      return Refuse(
          Taken(earlier->second, record, "both are in this request, so rename one", index));
    }
    const std::optional<stored::Record> known = ledger_.Latest(record.id());
    const bool counts = known && known->ended() == 0;
    if (ledger_.state()->progress.purged() != 0 &&
        !(counts && known->fingerprint() == record.fingerprint()) &&
        ((known && known->purged()) ||
         ledger_.store().WerePurged(project_, record.fingerprint()))) {
      purged_.push_back(record.id());
      return v1::OUTCOME_PURGED;
    }
    // With `replace`, labels as they were first sent do overwrite corrected ones.
    if (counts && SameContent(*known, record) &&
        (!request_.replace() || Fingerprint(FromWire(known->labels())) == record.sent_labels())) {
      current_.emplace(record.id(), *known);
      return v1::OUTCOME_DUPLICATE;
    }
    if (counts && !request_.replace()) {
      return Refuse(
          Taken(*known, record, "rename it, or overwrite the stored one with --replace", index));
    }
    if (known && !request_.replace() && HeldTheseValues(*known, record)) {
      return v1::OUTCOME_RETRACTED;
    }

    NoteIfCopy(record);
    if (known) record.set_previous(known->sequence());
    if (counts) draft_.End(*known);
    const v1::Values packed = rearranged ? ToWire(*rearranged) : v1::Values();
    draft_.Begin(record,
                 rearranged ? &packed : &request_.experiments(static_cast<int>(index)).values());
    current_.emplace(record.id(), record);
    return counts ? v1::OUTCOME_REPLACED : v1::OUTCOME_STORED;
  }

  // Whether any version of the experiment had the values that are now sent.
  bool HeldTheseValues(stored::Record version, const stored::Record& sent) const {
    while (version.fingerprint() != sent.fingerprint()) {
      if (version.previous() == 0) return false;
      version = ledger_.store().Record(project_, version.previous());
    }
    return true;
  }

  void NoteIfCopy(const stored::Record& record) {
    const bool in_request = !fingerprints_.insert(record.fingerprint()).second;
    if (IsUnnamed(record.id(), record.fingerprint())) return;
    const auto twin = ledger_.store().LatestWithValues(project_, record.fingerprint());
    if (in_request || (twin && twin->ended() == 0 && twin->id() != record.id())) {
      copies_.push_back(record.id());
    }
  }

  void Annotate(const Roster& roster) {
    LoneBatches lone;
    for (std::size_t i = 0; i < ids_.size(); ++i) {
      const auto found = current_.find(ids_[i]);
      if (found == current_.end()) continue;
      if (MemberOf(found->second).Quarantined(roster.median())) answer_.add_quarantined(i);
      lone.Check(roster, found->second.labels().batch());
    }
    if (auto note = lone.Note()) answer_.add_notes(std::move(*note));
  }

  Ledger& ledger_;
  std::uint64_t project_;
  const v1::SendRequest& request_;
  Ledger::Draft draft_;
  std::int64_t now_ = UnixMilliseconds();
  v1::Acknowledgement answer_;
  std::vector<std::string> ids_;
  // The records that count for the IDs placed so far.
  std::unordered_map<std::string, stored::Record> current_;
  std::unordered_set<std::uint64_t> fingerprints_;
  std::vector<std::string> copies_;
  std::vector<std::string> purged_;
};

}  // namespace

v1::Acknowledgement Send(Ledger& ledger, const v1::SendRequest& request, const std::string& digest,
                         const Limits& limits) {
  if (!request.sender().empty()) CheckName(request.sender(), "sender name");
  return Sending(ledger, request).Run(digest, limits);
}

}  // namespace silenced
