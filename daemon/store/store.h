// The daemon's records in the database. Thread-safe. A project is named by its random ID.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/statistics/bytes.h"
#include "daemon/store/database.h"
#include "daemon/store/records.pb.h"

namespace silenced {

class Store {
 public:
  // Changes to one project that are stored whole or not at all.
  class Transaction {
   public:
    Transaction(Store& store, std::uint64_t project)
        : batch_(store.database_, Family::kTruth), project_(project) {}

    void Put(const stored::Project& project);
    void Put(const stored::Progress& progress);
    void Put(const stored::Job& job);
    // A record that counts becomes the latest under its ID.
    void Put(const stored::Record& record);
    // Makes any record the latest under its ID.
    void Index(const stored::Record& record);
    // Returns their size.
    std::size_t PutValues(std::uint64_t sequence, const v1::Values& values);
    void PutReceipt(const std::string& digest, const v1::Acknowledgement& acknowledgement);
    void PutPin(const v1::Pin& pin, const stored::Past& past);
    void ErasePin(const std::string& name);
    // Each makes a wipe due. A purged record's values are erased as it is put.
    void DemandWipe(std::uint64_t sequence);
    void EraseProject(const std::string& name);

    // Durable only after Sync.
    void Write() { batch_.Write(); }

   private:
    Database::Batch batch_;
    std::uint64_t project_;
    std::string scratch_;
  };

  explicit Store(const std::filesystem::path& folder, Access access = Access::kWrite,
                 rocksdb::Env* env = nullptr)
      : database_(folder, access, env) {}

  Database& database() { return database_; }
  const Database& database() const { return database_; }
  void Sync() { database_.Sync(); }

  std::vector<stored::Project> Projects() const;
  std::set<std::uint64_t> ProjectsWithData(Family family) const;
  stored::Progress Progress(std::uint64_t project) const;
  // Empty if it cannot be read.
  stored::Network Network(std::uint64_t project) const;
  std::optional<v1::Acknowledgement> Receipt(const std::string& digest) const;

  stored::Record Record(std::uint64_t project, std::uint64_t sequence) const;
  std::optional<stored::Record> LatestWithId(std::uint64_t project, const std::string& id) const;
  std::optional<stored::Record> LatestWithValues(std::uint64_t project,
                                                 std::uint64_t fingerprint) const;
  // In order of sequence from `first` on, ended ones too, until `visit` returns false.
  void ScanRecords(std::uint64_t project, std::uint64_t first,
                   const std::function<bool(const stored::Record&)>& visit) const;
  // Throws kNotFound if they have been purged.
  v1::Values Values(std::uint64_t project, const stored::Record& record) const;
  bool WerePurged(std::uint64_t project, std::uint64_t fingerprint) const;

  std::optional<stored::Checkpoint> Manifest(std::uint64_t project) const;
  // Stores what `save` writes under the manifest's generation, which must be above the last one's.
  // The last checkpoint stays until this one is whole. Does nothing if a purge or a deletion has
  // overtaken the manifest.
  void SaveCheckpoint(std::uint64_t project, const stored::Checkpoint& manifest,
                      const std::function<void(const ByteSink&)>& save);
  ByteSource OpenCheckpoint(std::uint64_t project, const stored::Checkpoint& manifest) const;
  // After this no checkpoint holds anything that the project has purged so far.
  void EraseStaleCheckpoint(std::uint64_t project);

  // Erases whatever was derived from a deleted project's experiments. A failure is only logged.
  void EraseDerived(std::uint64_t project);

 private:
  std::optional<stored::Record> Latest(std::uint64_t project, const std::string& key) const;

  bool IsCurrent(std::uint64_t project, const stored::Checkpoint& manifest) const;

  Database database_;
  std::mutex checkpoint_mutex_;
};

}  // namespace silenced
