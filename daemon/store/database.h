// RocksDB as the daemon uses it: bytes under keys, with failures as exceptions. Thread-safe.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "daemon/descriptor.h"

namespace rocksdb {
class ColumnFamilyHandle;
class DB;
class WriteBatch;
}  // namespace rocksdb

namespace silenced {

enum class Family {
  kTruth,
  // They can be rebuilt, so they bypass the log and never lengthen a sender's sync. Their writes
  // reach the disk in order.
  kCheckpoints,
  // Logged like the truth, but kept apart from it so that erasing them frees the disk.
  kResults,
};

class Database {
 public:
  // Writes that take effect together.
  class Batch {
   public:
    Batch(Database& database, Family family);
    ~Batch();

    void Put(std::string_view key, std::string_view value);
    void Erase(std::string_view key);
    void EraseRange(std::string_view from, std::string_view to);
    // Makes the writes visible. They survive a crash of the process, and after Sync a power loss.
    void Write();

   private:
    Database& database_;
    Family family_;
    std::unique_ptr<rocksdb::WriteBatch> batch_;
  };

  // Opens or creates it in `folder`. Refuses, untouched, one that another daemon has open.
  explicit Database(const std::filesystem::path& folder);
  ~Database();

  // Whether there is such a key; if so `use` sees its value.
  bool Get(Family family, std::string_view key,
           const std::function<void(std::string_view)>& use) const;
  // Visits the values whose keys have this prefix and are not below `from`, in order,
  // until `visit` returns false.
  void Scan(std::string_view prefix, std::string_view from,
            const std::function<bool(std::string_view)>& visit,
            Family family = Family::kTruth) const;

  // Returns once all of kTruth and kResults that was written is on disk.
  void Sync();
  // The same for kCheckpoints.
  void FlushCheckpoints();

 private:
  rocksdb::ColumnFamilyHandle* Handle(Family family) const {
    return handles_[static_cast<std::size_t>(family)];
  }

  Descriptor lock_;
  std::unique_ptr<rocksdb::DB> db_;
  std::vector<rocksdb::ColumnFamilyHandle*> handles_;
};

}  // namespace silenced
