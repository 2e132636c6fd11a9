#include "daemon/store/offline.h"

#include <fmt/core.h>

#include "daemon/store/backup.h"
#include "daemon/store/salvage.h"
#include "daemon/store/verify.h"

namespace silenced {
namespace {

int PrintReport(const FolderReport& report, const std::string& sound, const std::string& faulty) {
  for (const std::string& note : report.notes) fmt::print("{}\n", note);
  for (const std::string& fault : report.faults) fmt::print("{}\n", fault);
  std::fflush(stdout);
  fmt::print(stderr, "silenced: {}\n", report.faults.empty() ? sound : faulty);
  return report.faults.empty() ? 0 : 1;
}

}  // namespace

int RunVerify(const std::filesystem::path& data) {
  return PrintReport(Verify(data), data.string() + " is sound",
                     data.string() +
                         " is damaged; if experiments are affected, restore a backup, or copy what "
                         "is left with `silenced salvage`");
}

int RunSalvage(const std::filesystem::path& data, const std::filesystem::path& folder) {
  return PrintReport(Salvage(data, folder), "every experiment is saved in " + folder.string(),
                     "the rest is saved in " + folder.string());
}

int RunRestore(const std::filesystem::path& backup, const std::filesystem::path& data) {
  const bool whole = Restore(backup, data);
  FolderReport report = Verify(data);
  if (!whole) report.notes.emplace_back("the backup's history is damaged or missing, and left out");
  return PrintReport(report, fmt::format("restored and verified {}", data.string()),
                     fmt::format("restored {}, but it is damaged", data.string()));
}

}  // namespace silenced
