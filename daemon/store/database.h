// RocksDB as the daemon uses it: bytes under keys, with failures as exceptions. Thread-safe.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "daemon/descriptor.h"
#include "daemon/store/access.h"

namespace rocksdb {
class Env;
class WriteBatch;
}  // namespace rocksdb

namespace silenced {

class DerivedEngine;
class Engine;
class TruthEngine;

// The truth has a database to itself, so that the others never lengthen a sender's sync and their
// damage never costs an experiment.
enum class Family {
  kTruth,
  // They bypass the log. Their writes reach the disk in order.
  kCheckpoints,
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
    // If it throws they may still turn up, whole, after Recover.
    void Write();

   private:
    Database& database_;
    Family family_;
    std::unique_ptr<rocksdb::WriteBatch> batch_;
  };

  // Refuses, untouched, a folder that is in use, in another format, or lacks a synced write. `env`
  // stands in for the disk.
  explicit Database(const std::filesystem::path& folder, Access access = Access::kWrite,
                    rocksdb::Env* env = nullptr);
  ~Database();

  // Whether there is such a key; if so `use` sees its value.
  bool Get(Family family, std::string_view key,
           const std::function<void(std::string_view)>& use) const;
  // Visits the values whose keys have this prefix and are not below `from`, in order,
  // until `visit` returns false.
  void Scan(std::string_view prefix, std::string_view from,
            const std::function<bool(std::string_view)>& visit,
            Family family = Family::kTruth) const;
  void ScanWithKeys(std::string_view prefix, std::string_view from,
                    const std::function<bool(std::string_view, std::string_view)>& visit,
                    Family family = Family::kTruth) const;

  // Returns once all that was written to the family is on disk.
  void Sync(Family family = Family::kTruth);
  // Gives back the room of erased keys in this range, without moving large values.
  void Compact(Family family, std::string_view from, std::string_view to);
  std::uint64_t FreeBytes() const;

  // Whether the family refuses writes until Recover.
  bool Failed(Family family) const;
  // Returns whether it takes writes again. Unsynced ones may then be gone.
  bool Recover(Family family);
  // Grows whenever results or checkpoints may have been lost.
  std::uint64_t derived_openings() const;

  // For the upkeep of the files.
  const std::filesystem::path& folder() const { return folder_; }
  TruthEngine& truth() const { return *truth_; }
  Engine& engine(Family family) const;

 private:
  std::filesystem::path folder_;
  Descriptor lock_;
  std::unique_ptr<TruthEngine> truth_;
  std::unique_ptr<DerivedEngine> derived_;
};

}  // namespace silenced
