#include "daemon/store/engine.h"

#include <rocksdb/file_checksum.h>
#include <rocksdb/filter_policy.h>
#include <rocksdb/listener.h>
#include <rocksdb/table.h>

#include <algorithm>
#include <array>
#include <cstdio>

#include "daemon/log.h"
#include "daemon/store/status.h"

namespace silenced {
namespace {

// Beside the room for turning the logs into tables.
constexpr std::uint64_t kRoomToReopen = std::uint64_t{1} << 20;
// A first compaction may only move a file.
constexpr int kMostRewrites = 4;

// Passes RocksDB's errors to our log, in place of a log file of its own.
class ErrorLog : public rocksdb::Logger {
 public:
  using rocksdb::Logger::Logv;
  void Logv(const char*, va_list) override {}
  void Logv(rocksdb::InfoLogLevel level, const char* format, va_list arguments) override {
    if (level != rocksdb::ERROR_LEVEL && level != rocksdb::FATAL_LEVEL) return;
    std::array<char, 1024> line{};
    std::vsnprintf(line.data(), line.size(), format, arguments);
    LogDebug(fmt::format("RocksDB: {}", line.data()));
  }
};

class FailureListener : public rocksdb::EventListener {
 public:
  explicit FailureListener(Engine& engine) : engine_(engine) {}

  void OnBackgroundError(rocksdb::BackgroundErrorReason, rocksdb::Status* status) override {
    engine_.Fail(status->ToString(), status->IsCorruption());
  }
  void OnErrorRecoveryBegin(rocksdb::BackgroundErrorReason, rocksdb::Status,
                            bool* by_itself) override {
    *by_itself = false;
  }

 private:
  Engine& engine_;
};

}  // namespace

Engine::~Engine() { Close(); }

Engine::Lease Engine::Read() const { return Borrow(false); }

Engine::Lease Engine::Write() const { return Borrow(true); }

Engine::Lease Engine::Borrow(bool writing) const {
  std::shared_lock lock(leases_);
  if (db_ && !(writing && failed_)) return {std::move(lock), *db_, families_};
  const std::lock_guard guard(cause_mutex_);
  throw Error(ErrorCode::kUnavailable,
              fmt::format("cannot {} the data folder ({}); the daemon resumes by itself once the "
                          "disk works and has room",
                          writing ? "write to" : "read", cause_));
}

void Engine::Wrote(const rocksdb::Status& status) {
  if (status.ok()) return;
  Fail(status.ToString(), status.IsCorruption());
  Write();
}

void Engine::Fail(const std::string& cause, bool damage) {
  const std::lock_guard lock(cause_mutex_);
  if (damage) damaged_ = true;
  if (failed_.exchange(true)) return;
  cause_ = cause;
  LogError(fmt::format("{} cannot be written: {}", folder_.string(), cause));
}

bool Engine::Recover() {
  std::uint64_t needed = kRoomToReopen;
  for (const std::filesystem::path& log : Files(".log")) {
    if (std::uint64_t bytes = 0; env_.GetFileSize(log, &bytes).ok()) needed += bytes;
  }
  if (db_ && FreeBytes() < needed) return false;
  const std::lock_guard lock(leases_);
  Close();
  failed_ = false;
  try {
    Reopen();
  } catch (const std::exception& error) {
    Close();
    Fail(error.what(), false);
  }
  if (!failed_) LogInfo(folder_.string() + " can be written again");
  return !failed_;
}

void Engine::Rewrite(std::atomic<bool>& cancel) {
  std::vector<std::filesystem::path> old = Files(".log");
  // A log that nothing was written to outlives the flush.
  std::erase_if(old, [&](const std::filesystem::path& log) {
    std::uint64_t bytes = 0;
    return env_.GetFileSize(log, &bytes).ok() && bytes == 0;
  });
  {
    const Lease lease = Write();
    Wrote(lease.db.Flush({}, lease.families));
  }
  for (const std::string_view extension : {".sst", ".blob"}) {
    std::ranges::copy(Files(extension), std::back_inserter(old));
  }
  rocksdb::CompactRangeOptions options;
  options.exclusive_manual_compaction = false;
  options.bottommost_level_compaction = rocksdb::BottommostLevelCompaction::kForceOptimized;
  options.blob_garbage_collection_policy = rocksdb::BlobGarbageCollectionPolicy::kForce;
  options.blob_garbage_collection_age_cutoff = 1;
  options.canceled = &cancel;
  for (int round = 0; round < kMostRewrites; ++round) {
    {
      const Lease lease = Write();
      for (rocksdb::ColumnFamilyHandle* family : lease.families) {
        CheckStatus(lease.db.CompactRange(options, family, nullptr, nullptr), "rewrite");
      }
    }
    // Readers and background work hold on to old files until they end.
    leases_.lock();
    leases_.unlock();
    const Lease lease = Write();
    Wrote(lease.db.PauseBackgroundWork());
    Wrote(lease.db.ContinueBackgroundWork());
    // This pair deletes every file that is no longer needed.
    Wrote(lease.db.DisableFileDeletions());
    Wrote(lease.db.EnableFileDeletions(false));
    std::erase_if(old, [&](const auto& file) { return env_.FileExists(file).IsNotFound(); });
    if (!old.empty()) continue;
    std::unique_ptr<rocksdb::Directory> entries;
    Wrote(env_.NewDirectory(folder_, &entries));
    return Wrote(entries->Fsync());
  }
  Wrote(rocksdb::Status::IOError("cannot remove", old.front().native()));
}

std::uint64_t Engine::FreeBytes() const {
  std::uint64_t bytes = 0;
  return env_.GetFreeSpace(folder_.parent_path(), &bytes).ok() ? bytes : 0;
}

rocksdb::DBOptions Engine::Options() {
  rocksdb::DBOptions options;
  options.env = &env_;
  options.info_log = std::make_shared<ErrorLog>();
  options.listeners.push_back(std::make_shared<FailureListener>(*this));
  options.max_bgerror_resume_count = 0;
  // With these a backup notices that it is copying a damaged file.
  options.file_checksum_gen_factory = rocksdb::GetFileChecksumGenCrc32cFactory();
  options.avoid_flush_during_shutdown = true;
  options.max_open_files = 256;
  options.max_file_opening_threads = 1;
  options.max_manifest_file_size = std::size_t{16} << 20;
  options.stats_dump_period_sec = options.stats_persist_period_sec = 0;
  return options;
}

rocksdb::ColumnFamilyOptions Engine::FamilyOptions(bool blobs) {
  rocksdb::ColumnFamilyOptions options;
  options.write_buffer_size = std::size_t{32} << 20;
  options.max_write_buffer_number = 4;
  options.compression = rocksdb::kNoCompression;
  // Values are written once, and compactions move only their keys.
  options.enable_blob_files = blobs;
  options.min_blob_size = 2048;
  rocksdb::BlockBasedTableOptions table;
  table.filter_policy.reset(rocksdb::NewBloomFilterPolicy(10));
  options.table_factory.reset(rocksdb::NewBlockBasedTableFactory(table));
  return options;
}

rocksdb::Status Engine::Open(const rocksdb::DBOptions& options,
                             const std::vector<rocksdb::ColumnFamilyDescriptor>& families,
                             bool writable) {
  Close();
  rocksdb::DB* db = nullptr;
  rocksdb::Status status =
      writable ? rocksdb::DB::Open(options, folder_, families, &families_, &db)
               : rocksdb::DB::OpenForReadOnly(options, folder_, families, &families_, &db);
  db_.reset(db);
  if (!db_) families_.clear();
  return status;
}

void Engine::Close() {
  for (rocksdb::ColumnFamilyHandle* family : families_) db_->DestroyColumnFamilyHandle(family);
  families_.clear();
  db_.reset();
}

std::vector<std::filesystem::path> Engine::Files(std::string_view extension) const {
  std::vector<std::filesystem::path> files;
  if (!std::filesystem::exists(folder_)) return files;
  for (const auto& entry : std::filesystem::directory_iterator(folder_)) {
    if (entry.path().extension() == extension) files.push_back(entry.path());
  }
  return files;
}

}  // namespace silenced
