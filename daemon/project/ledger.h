#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "core/data/memory_budget.h"
#include "core/data/roster.h"
#include "daemon/project/state.h"
#include "daemon/store/store.h"

namespace silenced {

// One project's committed history: it numbers the changes and keeps the quarantine verdicts. For
// one thread.
class Ledger {
  // What a dry run would have stored on top of the project at sequence `base`.
  struct Rehearsal {
    std::uint64_t base = 0;
    // Its own, so that it holds nothing back from real work.
    std::unique_ptr<MemoryBudget> budget;
    std::unordered_map<std::string, stored::Record> records;
  };

 public:
  // The changes of one request. Nothing happens until it is committed.
  class Draft {
   public:
    explicit Draft(Ledger& ledger);

    // Stores a new experiment or version. Fills in the record's sequence, and if there are
    // `values`, where they are.
    void Begin(stored::Record& record, const v1::Values* values);
    // Retracts or supersedes a record that counts.
    void End(stored::Record record);
    // Replaces a record that counts by a version with the same values.
    void Supersede(const stored::Record& old, stored::Record next);
    // Ends a record if it counts, and erases its values and tags.
    void Purge(stored::Record record);
    void SetStudy(Study study, std::optional<v1::Settings> settings = {});

   private:
    friend class Ledger;

    Store::Transaction transaction_;
    stored::Progress progress_;
    std::optional<Study> study_;
    std::optional<v1::Settings> settings_;
    bool rehearsing_;
    std::vector<stored::Record> rehearsed_;
    std::set<std::string> perturbed_;
    std::vector<Member> added_;
    std::vector<Member> removed_;
  };

  // Reads the project's records, but not their values.
  Ledger(Store& store, MemoryBudget& budget, const stored::Project& project);

  // Writes the draft with the request's receipt, unsynced, or throws and changes nothing.
  // `annotate` sees the roster as it will be.
  void Commit(Draft& draft, const std::string& digest, v1::Acknowledgement& acknowledgement,
              const std::function<void(const Roster&)>& annotate = {});

  // A ledger that starts as this one is, but writes nothing and sees no later change of this one.
  std::unique_ptr<Ledger> Rehearse() const;
  bool rehearsing() const { return rehearsal_.has_value(); }
  // The IDs of the rehearsed experiments that would be in quarantine.
  std::vector<std::string> RehearsedInQuarantine() const;

  // The last version under this ID, retracted or not.
  std::optional<stored::Record> Latest(const std::string& id) const;
  // The same, but it throws if the project never held the ID.
  stored::Record Known(const std::string& id) const;

  const Store& store() const { return store_; }
  const std::shared_ptr<const ProjectState>& state() const { return state_; }

  // The sequences of the records that may have entered or left the network since the last call.
  std::vector<std::uint64_t> TakeTouched() { return std::exchange(touched_, {}); }

 private:
  void Reserve(const ProjectState& state, std::size_t groups, std::size_t perturbed);
  void Tally(ProjectState& state) const;

  Store& store_;
  std::optional<Rehearsal> rehearsal_;
  Reservation reservation_;
  Roster roster_;
  // Every gene that a label has named, for the memory that the statistics need.
  std::set<std::string> perturbed_;
  std::shared_ptr<const ProjectState> state_;
  std::vector<std::uint64_t> touched_;
};

}  // namespace silenced
