#include "daemon/store/verify.h"

#include "core/data/text.h"
#include "daemon/store/engine.h"
#include "daemon/store/folder.h"
#include "daemon/store/keys.h"
#include "daemon/store/parsing.h"
#include "daemon/store/status.h"
#include "daemon/store/store.h"

namespace silenced {
namespace {

// Runs `check`, and notes what it throws.
void Attempt(FolderReport& report, const std::string& subject, const std::function<void()>& check) {
  try {
    check();
  } catch (const Error& error) {
    report.faults.push_back(fmt::format("{}: {}", subject, error.what()));
  }
}

void VerifyFiles(const Engine& engine) {
  CheckStatus(engine.Read().db.VerifyFileChecksums({}), "read");
}

void VerifyRecord(const Store& store, const stored::Project& project,
                  const stored::Record& record) {
  if (std::cmp_greater(record.genes(), project.genes_size())) throw Damaged("genes are missing");
  if (!record.purged() && !record.lost()) store.Values(project.id(), record);
  const std::optional<stored::Record> latest = store.LatestWithId(project.id(), record.id());
  if (!latest || (record.ended() == 0 && latest->sequence() != record.sequence())) {
    throw Damaged("its ID does not lead to it");
  }
}

void VerifyProject(const Store& store, const stored::Project& project, FolderReport& report) {
  const stored::Progress progress = store.Progress(project.id());
  std::uint64_t sent = 0;
  std::uint64_t counting = 0;
  store.ScanRecords(project.id(), 0, [&](const stored::Record& record) {
    Attempt(report, fmt::format("{}, experiment {}", project.name(), Quoted(record.id())),
            [&] { VerifyRecord(store, project, record); });
    if (std::max(record.sequence(), record.ended()) > progress.sequence()) {
      throw Damaged("a record is later than the last change");
    }
    sent += record.values() == record.sequence() ? 1 : 0;
    counting += record.ended() == 0 ? 1 : 0;
    return true;
  });
  if (sent != progress.experiments()) {
    throw Damaged(
        fmt::format("it holds {} of {}", sent, Count(progress.experiments(), "stored experiment")));
  }
  AllStored<stored::Job>(store.database(), keys::Jobs(project.id()));
  const auto pins = AllStored<v1::Pin>(store.database(), keys::Pins(project.id()));
  for (const v1::Pin& pin : pins) {
    if (!FindStored<stored::Past>(store.database(), keys::Pinned(project.id(), pin.name()))) {
      throw Damaged(fmt::format("the pin {} has no network", Quoted(pin.name())));
    }
  }
  report.notes.push_back(fmt::format("{}: {}, {}", project.name(), Count(counting, "experiment"),
                                     Count(pins.size(), "pin")));
}

}  // namespace

FolderReport Verify(const std::filesystem::path& folder) {
  const Store store(folder, Access::kRead);
  FolderReport report;
  Attempt(report, "experiments", [&] { VerifyFiles(store.database().engine(Family::kTruth)); });
  Attempt(report, "projects", [&] {
    for (const stored::Project& project : store.Projects()) {
      Attempt(report, project.name(), [&] { VerifyProject(store, project, report); });
    }
  });
  if (const std::filesystem::path derived = folder / kDerivedFolder; exists(derived)) {
    Attempt(report,
            fmt::format("history, statistics and job results (removing {} costs only the history)",
                        derived.string()),
            [&] { VerifyFiles(store.database().engine(Family::kResults)); });
  }
  return report;
}

}  // namespace silenced
