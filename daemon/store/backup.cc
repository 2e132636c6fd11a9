#include "daemon/store/backup.h"

#include <rocksdb/utilities/backup_engine.h>

#include "daemon/log.h"
#include "daemon/store/engine.h"
#include "daemon/store/folder.h"
#include "daemon/store/status.h"

namespace silenced {
namespace {

namespace fs = std::filesystem;

// Never retryable: each attempt copies everything.
void CheckCopy(const rocksdb::Status& status, std::string_view what) {
  if (!status.ok())
    throw Error(ErrorCode::kInternal, fmt::format("{}: {}", what, status.ToString()));
}

std::uint64_t CopyOut(const Engine& engine, const fs::path& folder,
                      const std::atomic<bool>& cancel) {
  constexpr std::string_view kFailure = "the backup failed";
  rocksdb::BackupEngine* opened = nullptr;
  CheckCopy(rocksdb::BackupEngine::Open(rocksdb::BackupEngineOptions(folder),
                                        rocksdb::Env::Default(), &opened),
            kFailure);
  const std::unique_ptr<rocksdb::BackupEngine> backups(opened);
  rocksdb::CreateBackupOptions options;
  options.decrease_background_thread_cpu_priority = true;
  options.background_thread_cpu_priority = rocksdb::CpuPriority::kLow;
  options.progress_callback = [&] {
    if (cancel) backups->StopBackup();
  };
  rocksdb::BackupID id = 0;
  CheckCopy(backups->CreateNewBackup(options, &engine.Read().db, &id), kFailure);
  // By default only the sizes would be compared.
  CheckCopy(backups->VerifyBackup(id, true), kFailure);
  rocksdb::BackupInfo info;
  CheckCopy(backups->GetBackupInfo(id, &info), kFailure);
  return info.size;
}

// Checks each file's checksum as it copies.
rocksdb::Status CopyIn(const fs::path& backup, const fs::path& folder) {
  if (!fs::exists(backup)) return rocksdb::Status::PathNotFound(backup.native());
  rocksdb::BackupEngineReadOnly* opened = nullptr;
  rocksdb::Status status = rocksdb::BackupEngineReadOnly::Open(rocksdb::BackupEngineOptions(backup),
                                                               rocksdb::Env::Default(), &opened);
  const std::unique_ptr<rocksdb::BackupEngineReadOnly> backups(opened);
  if (status.ok()) status = backups->RestoreDBFromLatestBackup(folder, folder);
  return status;
}

}  // namespace

std::uint64_t BackUp(Database& database, const fs::path& folder, const std::atomic<bool>& cancel) {
  if (!folder.is_absolute() || folder.native().find('\0') != std::string::npos) {
    throw Error("a backup needs the full path of a folder on the daemon's machine");
  }
  NewFolder target(folder, database.folder());
  // First, so that no result rests on an experiment that the backup lacks.
  std::uint64_t bytes = 0;
  try {
    bytes = CopyOut(database.engine(Family::kResults), target.draft() / kDerivedFolder, cancel);
  } catch (const Error& error) {
    // Only trouble with the original is a reason to go on without it.
    if (!database.Failed(Family::kResults)) throw;
    LogWarning(fmt::format("the backup lacks the history and job results: {}", error.what()));
    fs::remove_all(target.draft() / kDerivedFolder);
  }
  bytes += CopyOut(database.engine(Family::kTruth), target.draft() / kTruthFolder, cancel);
  WriteStamp(*rocksdb::Env::Default(), target.draft() / kBackupStamp);
  target.Finish();
  return bytes;
}

bool Restore(const fs::path& backup, const fs::path& folder) {
  if (!CheckStamp(backup / kBackupStamp)) {
    throw Error(
        fmt::format("{} is not a finished backup; `silence backup` makes one", backup.string()));
  }
  NewFolder target(folder, backup);
  CheckCopy(CopyIn(backup / kTruthFolder, target.draft() / kTruthFolder),
            "the backup is damaged or cannot be copied");
  const rocksdb::Status derived = CopyIn(backup / kDerivedFolder, target.draft() / kDerivedFolder);
  if (!MeansDamage(derived) && !derived.IsNotFound()) CheckCopy(derived, "the restore failed");
  if (!derived.ok()) fs::remove_all(target.draft() / kDerivedFolder);
  WriteStamp(*rocksdb::Env::Default(), target.draft() / kFormatStamp);
  target.Finish();
  return derived.ok();
}

}  // namespace silenced
