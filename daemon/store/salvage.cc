#include "daemon/store/salvage.h"

#include <fmt/core.h>

#include <map>
#include <random>
#include <set>

#include "core/data/text.h"
#include "daemon/store/folder.h"
#include "daemon/store/keys.h"
#include "daemon/store/parsing.h"
#include "daemon/store/store.h"
#include "daemon/store/truth_engine.h"

namespace silenced {
namespace {

// Without the project's last sequence, the search for records ends after so many misses.
constexpr std::uint64_t kLongestGap = 1'000'000;

// Whether `read` ran to its end.
bool Survives(const std::function<void()>& read) {
  try {
    read();
    return true;
  } catch (const Error&) {
    return false;
  }
}

// One project on its way into the new store. Records are fetched one by one, since a scan would
// end at the first damaged block.
class Rescue {
 public:
  Rescue(const Store& from, Store& to, stored::Project project, FolderReport& report)
      : from_(from), to_(to), old_id_(project.id()), project_(std::move(project)), report_(report) {
    // With a new identity, feeders that keep a journal send everything again.
    std::random_device device;
    project_.set_id(std::uniform_int_distribution<std::uint64_t>()(device));
  }

  void Run() {
    stored::Progress before;
    const bool bounded = Survives([&] { before = from_.Progress(old_id_); });
    if (!bounded) Lose("its count of experiments, so that more may be missing than are named here");
    for (std::uint64_t sequence = 1;
         sequence <= (bounded ? before.sequence() : progress_.sequence() + kLongestGap);
         ++sequence) {
      std::optional<stored::Record> record;
      if (!Survives([&] {
            record = FindStored<stored::Record>(from_.database(), keys::Record(old_id_, sequence));
          })) {
        unreadable_ = true;
      }
      if (record) Take(std::move(*record));
    }
    NameMissing(before.experiments());
    progress_.set_sequence(std::max({progress_.sequence(), before.sequence(), std::uint64_t{1}}));
    progress_.set_purged(std::max(progress_.purged(), before.purged()));

    Store::Transaction transaction(to_, project_.id());
    transaction.Put(project_);
    transaction.Put(progress_);
    if (!Survives([&] { TakePins(transaction); })) Lose("some or all of its pins");
    transaction.Write();
    if (before.purged() != 0 && !Survives([&] { TakePurged(); })) {
      Lose("a part of its list of purged values");
    }
    const auto counts = [](const auto& entry) { return entry.second.ended() == 0; };
    std::string note = fmt::format("{}: saved {}", project_.name(),
                                   Count(std::ranges::count_if(latest_, counts), "experiment"));
    if (!last_.empty()) note += ", the last being " + last_;
    report_.notes.push_back(std::move(note));
  }

 private:
  void Lose(const std::string& what) {
    report_.faults.push_back(fmt::format("{}: lost {}", project_.name(), what));
  }

  void Take(stored::Record record) {
    progress_.set_sequence(std::max({progress_.sequence(), record.sequence(), record.ended()}));
    if (record.purged()) progress_.set_purged(progress_.sequence());
    const bool first_of_values = sources_.insert(record.values()).second;
    std::optional<v1::Values> values;
    if (!record.purged() && std::cmp_less_equal(record.genes(), project_.genes_size())) {
      Survives([&] { values = from_.Values(old_id_, record); });
    }
    if (!values) record.set_genes(0);
    record.set_lost(!values && !record.purged());

    Store::Transaction transaction(to_, project_.id());
    const auto earlier = latest_.find(record.id());
    record.set_previous(earlier == latest_.end() ? 0 : earlier->second.sequence());
    if (earlier != latest_.end() && earlier->second.ended() == 0) {
      earlier->second.set_ended(record.sequence());
      transaction.Put(earlier->second);
    }
    if (record.lost() && record.ended() == 0) {
      // It is left out, so that sending it again restores it.
      Lose(fmt::format("the experiment {}{}", Quoted(record.id()),
                       earlier == latest_.end() ? "" : "; send it with --replace"));
      named_.insert(record.id());
      return transaction.Write();
    }
    if (values && first_of_values && record.values() != record.sequence()) {
      // The version that brought the values is gone, so this one takes its place.
      moved_[record.values()] = record.sequence();
    }
    if (moved_.contains(record.values())) record.set_values(moved_[record.values()]);
    if (record.values() == record.sequence()) {
      progress_.set_experiments(progress_.experiments() + 1);
      progress_.set_unix_milliseconds(record.unix_milliseconds());
      if (values) {
        progress_.set_value_bytes(progress_.value_bytes() +
                                  transaction.PutValues(record.sequence(), *values));
      }
      last_ = fmt::format("{} of {}", Quoted(record.id()), UtcTime(record.unix_milliseconds()));
    }
    transaction.Put(record);
    transaction.Index(record);
    transaction.Write();
    latest_[record.id()] = std::move(record);
  }

  void NameMissing(std::uint64_t stored) {
    std::size_t named = 0;
    const std::string prefix = keys::Id(old_id_, "");
    const auto check = [&](std::string_view key, std::string_view sequence) {
      const std::string id(key.substr(prefix.size()));
      const auto saved = latest_.find(id);
      if (named_.contains(id)) return true;
      if (saved == latest_.end()) {
        Lose("the experiment " + Quoted(id));
        ++named;
      } else if (saved->second.sequence() < keys::ParseNumber(sequence)) {
        Lose(fmt::format("the latest version of {}; send it with --replace", Quoted(id)));
      }
      return true;
    };
    if (!Survives([&] { from_.database().ScanWithKeys(prefix, {}, check); }) && unreadable_) {
      Lose("a part of its list of IDs");
    }
    if (const std::size_t known = sources_.size() + named; stored > known) {
      Lose(Count(stored - known, "experiment") + " or earlier versions, with their IDs");
    }
  }

  // Purged values stay out even if their records are lost.
  void TakePurged() {
    const std::string first = keys::Purged(old_id_, 0);
    const std::string_view prefix(first.data(), first.size() - sizeof(std::uint64_t));
    Database::Batch batch(to_.database(), Family::kTruth);
    from_.database().ScanWithKeys(prefix, {}, [&](std::string_view key, std::string_view) {
      batch.Put(keys::Purged(project_.id(), keys::ParseNumber(key.substr(prefix.size()))), {});
      batch.Write();
      return true;
    });
  }

  void TakePins(Store::Transaction& transaction) {
    for (const v1::Pin& pin : AllStored<v1::Pin>(from_.database(), keys::Pins(old_id_))) {
      std::optional<stored::Past> past;
      Survives([&] {
        past = FindStored<stored::Past>(from_.database(), keys::Pinned(old_id_, pin.name()));
      });
      if (past && std::cmp_less_equal(pin.genes(), project_.genes_size())) {
        transaction.PutPin(pin, *past);
        if (!report_.faults.empty()) {
          report_.notes.push_back(
              fmt::format("{}: the pin {} keeps its edges, but may rest on what was lost",
                          project_.name(), Quoted(pin.name())));
        }
      } else {
        Lose("the pin " + Quoted(pin.name()));
      }
    }
  }

  const Store& from_;
  Store& to_;
  std::uint64_t old_id_;
  stored::Project project_;
  FolderReport& report_;

  stored::Progress progress_;
  bool unreadable_ = false;
  // The last saved version of each ID, and the IDs whose loss has been reported.
  std::map<std::string, stored::Record> latest_;
  std::set<std::string> named_;
  // The sequences under which the readable records had their values, and those that have changed.
  std::set<std::uint64_t> sources_;
  std::map<std::uint64_t, std::uint64_t> moved_;
  std::string last_;
};

void RescueAll(const Store& from, Store& to, FolderReport& report) {
  std::vector<stored::Project> projects;
  const auto add = [&](std::string_view bytes) {
    projects.push_back(ParseStored<stored::Project>(bytes));
    return true;
  };
  if (!Survives([&] { from.database().Scan(keys::kProjects, {}, add); })) {
    report.faults.emplace_back("lost a part of the list of projects, and any not named here");
  }
  std::set<std::uint64_t> nameless;
  Survives([&] { nameless = from.ProjectsWithData(Family::kTruth); });
  for (const stored::Project& project : projects) {
    nameless.erase(project.id());
    Rescue(from, to, project, report).Run();
  }
  if (!nameless.empty()) {
    report.faults.push_back(fmt::format("lost {} whose name and genes cannot be read",
                                        Count(nameless.size(), "project")));
  }
}

}  // namespace

FolderReport Salvage(const std::filesystem::path& damaged, const std::filesystem::path& folder) {
  const Store from(damaged, Access::kSalvage);
  NewFolder target(folder, damaged);
  FolderReport report;
  if (const TruthEngine& truth = from.database().truth();
      truth.lost_writes() > 0 || truth.log_damaged()) {
    report.faults.push_back(fmt::format(
        "lost {} from the log, each a send or another change; repeat the latest sends, "
        "retractions, edits and purges, which does no harm where they were saved",
        truth.lost_writes() > 0 ? Count(truth.lost_writes(), "write") : "the last writes"));
  }
  {
    Store to(target.draft());
    RescueAll(from, to, report);
    to.Sync();
  }
  target.Finish();
  report.notes.emplace_back("the history and jobs are left behind; networks are computed afresh");
  return report;
}

}  // namespace silenced
