// One RocksDB database through its life. Thread-safe.
//
// After any failure to write it refuses all writes, and serves reads, until it is opened anew.
// Only that tells what reached the disk: a failed write may be in the log, and a failed sync may
// have dropped pages that a second one would report as safe.
#pragma once

#include <rocksdb/db.h>

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <mutex>
#include <shared_mutex>
#include <string>
#include <vector>

#include "daemon/store/access.h"

namespace silenced {

class Engine {
 public:
  // The open database. It stays so while this lives.
  struct Lease {
    std::shared_lock<std::shared_mutex> lock;
    rocksdb::DB& db;
    const std::vector<rocksdb::ColumnFamilyHandle*>& families;
  };

  virtual ~Engine();

  // Each throws a retryable error if it is closed; the second also after a failure.
  Lease Read() const;
  Lease Write() const;
  // Takes the outcome of a write. A failure is thrown as retryable.
  void Wrote(const rocksdb::Status& status);
  void Fail(const std::string& cause, bool damage);

  bool failed() const { return failed_; }
  // Opens it anew if the disk has room for that. Returns whether it can be written again.
  bool Recover();

  // Rewrites every file, so that none holds what was erased before the call.
  void Rewrite(std::atomic<bool>& cancel);
  std::uint64_t FreeBytes() const;

 protected:
  Engine(rocksdb::Env& env, std::filesystem::path folder) : env_(env), folder_(std::move(folder)) {}

  // Called closed, with nobody else at work. Leaves it writable, or failed, or throws.
  virtual void Reopen() = 0;

  rocksdb::DBOptions Options();
  static rocksdb::ColumnFamilyOptions FamilyOptions(bool blobs);
  rocksdb::Status Open(const rocksdb::DBOptions& options,
                       const std::vector<rocksdb::ColumnFamilyDescriptor>& families, bool writable);
  void Close();

  rocksdb::Env& env_;
  const std::filesystem::path folder_;
  std::unique_ptr<rocksdb::DB> db_;
  std::atomic<bool> damaged_ = false;

 private:
  Lease Borrow(bool writing) const;
  std::vector<std::filesystem::path> Files(std::string_view extension) const;

  // Lets readers pass a waiting writer, as glibc's does, so leases may nest.
  mutable std::shared_mutex leases_;
  std::vector<rocksdb::ColumnFamilyHandle*> families_;
  std::atomic<bool> failed_ = false;
  mutable std::mutex cause_mutex_;
  std::string cause_;
};

}  // namespace silenced
