#include "daemon/store/upkeep.h"

#include <set>

#include "daemon/store/engine.h"
#include "daemon/store/keys.h"
#include "daemon/store/parsing.h"

namespace silenced {
namespace {

constexpr std::size_t kReceiptsAtOnce = 10'000;

std::vector<std::string> DueWipes(const Store& store) {
  std::vector<std::string> due;
  store.database().ScanWithKeys(keys::kWipes, {}, [&](std::string_view key, std::string_view) {
    due.emplace_back(key);
    return true;
  });
  return due;
}

}  // namespace

bool WipeIsDue(const Store& store) { return !DueWipes(store).empty(); }

void Wipe(Store& store, std::atomic<bool>& cancel) {
  const std::vector<std::string> due = DueWipes(store);
  if (due.empty()) return;
  Database& database = store.database();
  store.Sync();
  for (const std::string& key : due) {
    store.EraseStaleCheckpoint(keys::ParseNumber(key.substr(keys::kWipes.size(), 8)));
  }
  SweepOrphans(store);
  for (const Family family : {Family::kResults, Family::kTruth}) {
    // A log that holds only a torn record stays until there is something to flush.
    Database::Batch nudge(database, family);
    nudge.Erase(keys::kWipes);
    nudge.Write();
    database.engine(family).Rewrite(cancel);
  }
  Database::Batch batch(database, Family::kTruth);
  for (const std::string& key : due) batch.Erase(key);
  batch.Write();
}

void SweepOrphans(Store& store) {
  // Listed before the projects, so that one made meanwhile is not taken for deleted.
  std::set<std::uint64_t> orphans;
  for (const Family family : {Family::kTruth, Family::kResults, Family::kCheckpoints}) {
    orphans.merge(store.ProjectsWithData(family));
  }
  for (const stored::Project& project : store.Projects()) orphans.erase(project.id());
  if (orphans.empty()) return;
  store.Sync();
  for (const std::uint64_t project : orphans) store.EraseDerived(project);
}

void ExpireReceipts(Store& store, std::int64_t unix_milliseconds, const std::atomic<bool>& cancel) {
  std::string from(keys::kReceipts);
  for (std::size_t seen = kReceiptsAtOnce; seen == kReceiptsAtOnce && !cancel;) {
    seen = 0;
    bool any = false;
    Database::Batch batch(store.database(), Family::kTruth);
    const auto judge = [&](std::string_view key, std::string_view value) {
      if (ParseStored<stored::Receipt>(value).unix_milliseconds() < unix_milliseconds) {
        batch.Erase(key);
        any = true;
      }
      from = key;
      return ++seen < kReceiptsAtOnce;
    };
    store.database().ScanWithKeys(keys::kReceipts, std::string(from), judge);
    if (any) batch.Write();
  }
}

}  // namespace silenced
