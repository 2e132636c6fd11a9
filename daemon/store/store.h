// The daemon's records in the database. Thread-safe. A project is named by its random ID.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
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
    // Returns their size.
    std::size_t PutValues(std::uint64_t sequence, const v1::Values& values);
    void PutReceipt(const std::string& digest, const v1::Acknowledgement& acknowledgement);
    void PutPin(const v1::Pin& pin, const stored::Past& past);
    void ErasePin(const std::string& name);
    void EraseProject(const std::string& name);

    // Durable only after Sync.
    void Write() { batch_.Write(); }

   private:
    Database::Batch batch_;
    std::uint64_t project_;
  };

  // Refuses a folder in a format that this version does not know.
  explicit Store(const std::filesystem::path& folder);

  Database& database() { return database_; }
  const Database& database() const { return database_; }
  void Sync() { database_.Sync(); }

  std::vector<stored::Project> Projects() const;
  stored::Progress Progress(std::uint64_t project) const;
  stored::Network Network(std::uint64_t project) const;
  std::optional<v1::Acknowledgement> Receipt(const std::string& digest) const;

  stored::Record Record(std::uint64_t project, std::uint64_t sequence) const;
  std::optional<stored::Record> LatestWithId(std::uint64_t project, const std::string& id) const;
  std::optional<stored::Record> LatestWithValues(std::uint64_t project,
                                                 std::uint64_t fingerprint) const;
  // In order of sequence from `first` on, ended ones too, until `visit` returns false.
  void ScanRecords(std::uint64_t project, std::uint64_t first,
                   const std::function<bool(const stored::Record&)>& visit) const;
  v1::Values Values(std::uint64_t project, const stored::Record& record) const;

  std::optional<stored::Checkpoint> Manifest(std::uint64_t project) const;
  // Stores what `save` writes under the manifest's generation, which must be above the last one's.
  // The last checkpoint stays until this one is whole.
  void SaveCheckpoint(std::uint64_t project, const stored::Checkpoint& manifest,
                      const std::function<void(const ByteSink&)>& save);
  ByteSource OpenCheckpoint(std::uint64_t project, const stored::Checkpoint& manifest) const;

  // Erases whatever was derived from a deleted project's experiments. A failure is only logged.
  void EraseDerived(std::uint64_t project);

 private:
  std::optional<stored::Record> Latest(std::uint64_t project, const std::string& key) const;

  Database database_;
};

}  // namespace silenced
