#include "daemon/store/database.h"

#include <fmt/core.h>
#include <rocksdb/db.h>
#include <rocksdb/filter_policy.h>
#include <rocksdb/table.h>
#include <rocksdb/write_batch.h>

#include <array>
#include <cstdio>

#include "core/data/error.h"
#include "daemon/log.h"

namespace silenced {
namespace {

void Check(const rocksdb::Status& status, std::string_view action) {
  if (status.ok()) return;
  throw Error(status.IsCorruption() ? ErrorCode::kInternal : ErrorCode::kUnavailable,
              fmt::format("cannot {} the data folder: {}", action, status.ToString()));
}

void SyncFolder(const std::filesystem::path& folder) {
  std::unique_ptr<rocksdb::Directory> handle;
  if (rocksdb::Env::Default()->NewDirectory(folder, &handle).ok()) Check(handle->Fsync(), "sync");
}

// Passes RocksDB's errors to our log, in place of a log file of its own.
class ErrorLog : public rocksdb::Logger {
 public:
  using rocksdb::Logger::Logv;
  void Logv(const char*, va_list) override {}
  void Logv(rocksdb::InfoLogLevel level, const char* format, va_list arguments) override {
    if (level != rocksdb::ERROR_LEVEL && level != rocksdb::FATAL_LEVEL) return;
    std::array<char, 1024> line{};
    std::vsnprintf(line.data(), line.size(), format, arguments);
    LogError(fmt::format("RocksDB: {}", line.data()));
  }
};

rocksdb::DBOptions DatabaseOptions() {
  rocksdb::DBOptions options;
  options.create_if_missing = true;
  options.create_missing_column_families = true;
  options.info_log = std::make_shared<ErrorLog>();
  // The default mode would silently drop everything after a damaged record.
  options.wal_recovery_mode = rocksdb::WALRecoveryMode::kTolerateCorruptedTailRecords;
  options.track_and_verify_wals_in_manifest = true;
  // Else a few results that are never flushed would keep every log alive.
  options.max_total_wal_size = std::size_t{96} << 20;
  options.max_open_files = 256;
  options.stats_dump_period_sec = options.stats_persist_period_sec = 0;
  return options;
}

rocksdb::ColumnFamilyOptions FamilyOptions(Family family) {
  rocksdb::ColumnFamilyOptions options;
  // Bounds the log that a restart replays.
  options.write_buffer_size = std::size_t{32} << 20;
  options.max_write_buffer_number = 4;
  options.compression = rocksdb::kNoCompression;
  // Values are written once, and compactions move only their keys.
  options.enable_blob_files = family != Family::kResults;
  options.min_blob_size = 2048;
  rocksdb::BlockBasedTableOptions table;
  table.filter_policy.reset(rocksdb::NewBloomFilterPolicy(10));
  options.table_factory.reset(rocksdb::NewBlockBasedTableFactory(table));
  return options;
}

}  // namespace

Database::Batch::Batch(Database& database, Family family)
    : database_(database), family_(family), batch_(std::make_unique<rocksdb::WriteBatch>()) {}

Database::Batch::~Batch() = default;

void Database::Batch::Put(std::string_view key, std::string_view value) {
  Check(batch_->Put(database_.Handle(family_), key, value), "write to");
}

void Database::Batch::Erase(std::string_view key) {
  Check(batch_->Delete(database_.Handle(family_), key), "write to");
}

void Database::Batch::EraseRange(std::string_view from, std::string_view to) {
  Check(batch_->DeleteRange(database_.Handle(family_), from, to), "write to");
}

void Database::Batch::Write() {
  rocksdb::WriteOptions options;
  options.disableWAL = family_ == Family::kCheckpoints;
  Check(database_.db_->Write(options, batch_.get()), "write to");
  batch_->Clear();
}

Database::Database(const std::filesystem::path& folder)
    : lock_(LockFile(folder / "lock",
                     fmt::format("another daemon is using the data folder {}; stop it, or choose "
                                 "another folder with --data",
                                 folder.string()))) {
  // RocksDB syncs its own folder, but not the new entries that lead to it.
  if (std::filesystem::create_directory(folder / "db")) {
    SyncFolder(folder);
    SyncFolder(folder / "..");
  }
  const std::vector<rocksdb::ColumnFamilyDescriptor> families = {
      {rocksdb::kDefaultColumnFamilyName, FamilyOptions(Family::kTruth)},
      {"checkpoints", FamilyOptions(Family::kCheckpoints)},
      {"results", FamilyOptions(Family::kResults)}};
  rocksdb::DB* db = nullptr;
  Check(rocksdb::DB::Open(DatabaseOptions(), folder / "db", families, &handles_, &db), "open");
  db_.reset(db);
}

Database::~Database() {
  for (rocksdb::ColumnFamilyHandle* handle : handles_) db_->DestroyColumnFamilyHandle(handle);
}

bool Database::Get(Family family, std::string_view key,
                   const std::function<void(std::string_view)>& use) const {
  rocksdb::PinnableSlice value;
  const rocksdb::Status status = db_->Get({}, Handle(family), key, &value);
  if (status.IsNotFound()) return false;
  Check(status, "read");
  use(value.ToStringView());
  return true;
}

void Database::Scan(std::string_view prefix, std::string_view from,
                    const std::function<bool(std::string_view)>& visit, Family family) const {
  // No prefix ends in the byte 0xff.
  std::string end(prefix);
  ++end.back();
  const rocksdb::Slice bound(end);
  rocksdb::ReadOptions options;
  options.iterate_upper_bound = &bound;
  const std::unique_ptr<rocksdb::Iterator> cursor(db_->NewIterator(options, Handle(family)));
  cursor->Seek(std::max(prefix, from));
  while (cursor->Valid() && visit(cursor->value().ToStringView())) cursor->Next();
  Check(cursor->status(), "read");
}

void Database::Sync() { Check(db_->SyncWAL(), "sync"); }

void Database::FlushCheckpoints() {
  Check(db_->Flush({}, Handle(Family::kCheckpoints)), "write to");
}

}  // namespace silenced
