#include "daemon/store/derived_engine.h"

#include "daemon/log.h"
#include "daemon/store/folder.h"
#include "daemon/store/status.h"

namespace silenced {

DerivedEngine::DerivedEngine(rocksdb::Env& env, const std::filesystem::path& data, Access access)
    : Engine(env, data / kDerivedFolder), access_(access) {
  if (access == Access::kWrite || (access == Access::kRead && std::filesystem::exists(folder_))) {
    Reopen();
  }
}

void DerivedEngine::Reopen() {
  ++openings_;
  const bool writable = access_ == Access::kWrite;
  rocksdb::Status status = damaged_.exchange(false) ? rocksdb::Status::Corruption("a bad checksum")
                                                    : OpenFamilies(writable);
  if (writable && MeansDamage(status)) {
    LogWarning(
        fmt::format("{} is damaged ({}): the history is dropped, and statistics and job "
                    "results are made again; no experiment is lost",
                    folder_.string(), status.ToString()));
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
    status = OpenFamilies(true);
  }
  if (status.ok()) return;
  Fail(status.ToString(), false);
  if (writable) OpenFamilies(false).PermitUncheckedError();
}

rocksdb::Status DerivedEngine::OpenFamilies(bool writable) {
  rocksdb::DBOptions options = Options();
  options.create_if_missing = options.create_missing_column_families = writable;
  options.wal_recovery_mode = rocksdb::WALRecoveryMode::kTolerateCorruptedTailRecords;
  return Open(options,
              {{rocksdb::kDefaultColumnFamilyName, FamilyOptions(false)},
               {"checkpoints", FamilyOptions(true)}},
              writable);
}

}  // namespace silenced
