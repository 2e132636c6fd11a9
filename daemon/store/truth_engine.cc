#include "daemon/store/truth_engine.h"

#include "core/data/text.h"
#include "daemon/store/folder.h"
#include "daemon/store/keys.h"
#include "daemon/store/mended_logs.h"
#include "daemon/store/status.h"

namespace silenced {
namespace {

void RefuseDamage(const rocksdb::Status& status) {
  if (!MeansDamage(status)) return CheckStatus(status, "open");
  throw Error(ErrorCode::kInternal,
              fmt::format("the data folder is damaged ({}); restore a backup, or copy what is left "
                          "with `silenced salvage`",
                          status.ToString()));
}

}  // namespace

TruthEngine::TruthEngine(rocksdb::Env& env, const std::filesystem::path& data, Access access)
    : Engine(env, data / kTruthFolder), access_(access), watermark_(env, data / kWatermarkFile) {
  const bool stamp = access == Access::kWrite && !CheckStamp(data / kFormatStamp);
  create_ = stamp && watermark_.Read() == 0 && !std::filesystem::exists(folder_ / "CURRENT");
  try {
    Reopen();
  } catch (...) {
    Close();
    throw;
  }
  create_ = false;
  if (stamp) WriteStamp(env, data / kFormatStamp);
}

TruthEngine::~TruthEngine() { Close(); }

void TruthEngine::Apply(rocksdb::WriteBatch& batch) {
  const std::lock_guard lock(write_mutex_);
  const Lease lease = Write();
  Wrote(batch.Put(keys::kLastWrite, keys::Number(written_ + 1)));
  Wrote(lease.db.Write({}, &batch));
  ++written_;
}

void TruthEngine::Sync() {
  const std::lock_guard lock(sync_mutex_);
  const Lease lease = Write();
  const std::uint64_t written = written_;
  if (written == synced_) return;
  Wrote(lease.db.SyncWAL());
  Wrote(watermark_.Write(written));
  synced_ = written;
}

void TruthEngine::Reopen() {
  LogSurvey::Findings findings;
  if (!create_) {
    // Read-only, since opening to write discards the logs. Replaying nothing keeps it quick.
    LogSurvey survey(0);
    if (access_ == Access::kSalvage) {
      log_damaged_ = !Replay(survey, false).ok();
      survey = LogSurvey(0);
      mended_ = WithMendedLogs(env_);
    }
    RefuseDamage(Replay(survey, false));
    findings = survey.Judge(LastWrite(), std::max(synced_, watermark_.Read()));
    lost_ = findings.lost;
  }
  if (lost_ > 0 && access_ != Access::kSalvage) {
    RefuseDamage(rocksdb::Status::Corruption("the log lacks " + Count(lost_, "write")));
  }

  LogSurvey replay(lost_ > 0 || log_damaged_ ? LogSurvey::kAll : findings.reach);
  rocksdb::Status status = Replay(replay, access_ == Access::kWrite);
  if (!status.ok() && access_ == Access::kWrite && !create_ && !MeansDamage(status)) {
    Fail(status.ToString(), false);
    status = Replay(replay, false);
  }
  RefuseDamage(status);
  written_ = LastWrite();
}

rocksdb::Status TruthEngine::Replay(LogSurvey& survey, bool writable) {
  rocksdb::DBOptions options = Options();
  if (mended_) options.env = mended_.get();
  options.create_if_missing = create_;
  options.paranoid_checks = access_ != Access::kSalvage;
  // The default mode would silently drop everything after a damaged record.
  options.wal_recovery_mode = rocksdb::WALRecoveryMode::kTolerateCorruptedTailRecords;
  // RocksDB uses it only while it opens.
  options.wal_filter = &survey;
  rocksdb::ColumnFamilyOptions family = FamilyOptions(true);
  // Bounds the log that a restart reads.
  family.write_buffer_size = std::size_t{16} << 20;
  family.max_write_buffer_number = 8;
  return Open(options, {{rocksdb::kDefaultColumnFamilyName, family}}, writable);
}

std::uint64_t TruthEngine::LastWrite() const {
  std::string number;
  const rocksdb::Status status = db_->Get({}, keys::kLastWrite, &number);
  if (!status.IsNotFound() && access_ != Access::kSalvage) RefuseDamage(status);
  // If a salvage cannot read it, the logs cannot be judged.
  return status.ok() || status.IsNotFound() ? keys::ParseNumber(number) : LogSurvey::kAll - 1;
}

}  // namespace silenced
