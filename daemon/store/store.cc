#include "daemon/store/store.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "core/data/error.h"
#include "daemon/log.h"
#include "daemon/store/keys.h"
#include "daemon/store/parsing.h"

namespace silenced {
namespace {

constexpr std::uint64_t kFormatVersion = 1;
constexpr std::size_t kTileBytes = std::size_t{1} << 20;
// Fewer than fill a write buffer: full buffers would stall the senders' writes too.
constexpr std::size_t kTilesPerFlush = 24;

template <typename Message>
Message Require(const Database& database, std::string_view key) {
  std::optional<Message> message = FindStored<Message>(database, key);
  if (!message) throw Damaged("an experiment is missing");
  return std::move(*message);
}

std::optional<std::uint64_t> FindNumber(const Database& database, std::string_view key) {
  std::optional<std::uint64_t> number;
  database.Get(Family::kTruth, key,
               [&](std::string_view bytes) { number = keys::ParseNumber(bytes); });
  return number;
}

}  // namespace

void Store::Transaction::Put(const stored::Project& project) {
  batch_.Put(keys::Project(project.name()), project.SerializeAsString());
}

void Store::Transaction::Put(const stored::Progress& progress) {
  batch_.Put(keys::Progress(project_), progress.SerializeAsString());
}

void Store::Transaction::Put(const stored::Record& record) {
  batch_.Put(keys::Record(project_, record.sequence()), record.SerializeAsString());
  if (record.ended() != 0) return;
  batch_.Put(keys::Id(project_, record.id()), keys::Number(record.sequence()));
  batch_.Put(keys::Fingerprint(project_, record.fingerprint()), keys::Number(record.sequence()));
}

void Store::Transaction::Put(const stored::Job& job) {
  batch_.Put(keys::Job(project_, job.summary().id()), job.SerializeAsString());
}

std::size_t Store::Transaction::PutValues(std::uint64_t sequence, const v1::Values& values) {
  const std::string bytes = values.SerializeAsString();
  batch_.Put(keys::Values(project_, sequence), bytes);
  return bytes.size();
}

void Store::Transaction::PutReceipt(const std::string& digest,
                                    const v1::Acknowledgement& acknowledgement) {
  batch_.Put(keys::Receipt(digest), acknowledgement.SerializeAsString());
}

void Store::Transaction::PutPin(const v1::Pin& pin, const stored::Past& past) {
  batch_.Put(keys::Pin(project_, pin.name()), pin.SerializeAsString());
  batch_.Put(keys::Pinned(project_, pin.name()), past.SerializeAsString());
}

void Store::Transaction::ErasePin(const std::string& name) {
  batch_.Erase(keys::Pin(project_, name));
  batch_.Erase(keys::Pinned(project_, name));
}

void Store::Transaction::EraseProject(const std::string& name) {
  batch_.Erase(keys::Project(name));
  batch_.EraseRange(keys::Data(project_), keys::DataEnd(project_));
}

Store::Store(const std::filesystem::path& folder) : database_(folder) {
  const std::optional<std::uint64_t> version = FindNumber(database_, keys::kFormat);
  if (version && *version != kFormatVersion) {
    throw Error(
        fmt::format("{} is in format {}, but this version reads format {}; upgrade silenced",
                    folder.string(), *version, kFormatVersion));
  }
  if (version) return;
  Database::Batch batch(database_, Family::kTruth);
  batch.Put(keys::kFormat, keys::Number(kFormatVersion));
  batch.Write();
  Sync();
}

std::vector<stored::Project> Store::Projects() const {
  return AllStored<stored::Project>(database_, keys::kProjects);
}

stored::Progress Store::Progress(std::uint64_t project) const {
  return FindStored<stored::Progress>(database_, keys::Progress(project))
      .value_or(stored::Progress());
}

stored::Network Store::Network(std::uint64_t project) const {
  return FindStored<stored::Network>(database_, keys::Network(project), Family::kResults)
      .value_or(stored::Network());
}

std::optional<v1::Acknowledgement> Store::Receipt(const std::string& digest) const {
  return FindStored<v1::Acknowledgement>(database_, keys::Receipt(digest));
}

stored::Record Store::Record(std::uint64_t project, std::uint64_t sequence) const {
  return Require<stored::Record>(database_, keys::Record(project, sequence));
}

std::optional<stored::Record> Store::Latest(std::uint64_t project, const std::string& key) const {
  const std::optional<std::uint64_t> sequence = FindNumber(database_, key);
  if (!sequence) return std::nullopt;
  return Record(project, *sequence);
}

std::optional<stored::Record> Store::LatestWithId(std::uint64_t project,
                                                  const std::string& id) const {
  return Latest(project, keys::Id(project, id));
}

std::optional<stored::Record> Store::LatestWithValues(std::uint64_t project,
                                                      std::uint64_t fingerprint) const {
  return Latest(project, keys::Fingerprint(project, fingerprint));
}

void Store::ScanRecords(std::uint64_t project, std::uint64_t first,
                        const std::function<bool(const stored::Record&)>& visit) const {
  database_.Scan(keys::Records(project), keys::Record(project, first),
                 [&](std::string_view bytes) { return visit(ParseStored<stored::Record>(bytes)); });
}

v1::Values Store::Values(std::uint64_t project, const stored::Record& record) const {
  return Require<v1::Values>(database_, keys::Values(project, record.values()));
}

std::optional<stored::Checkpoint> Store::Manifest(std::uint64_t project) const {
  return FindStored<stored::Checkpoint>(database_, keys::Manifest(project), Family::kCheckpoints);
}

void Store::SaveCheckpoint(std::uint64_t project, const stored::Checkpoint& manifest,
                           const std::function<void(const ByteSink&)>& save) {
  Database::Batch batch(database_, Family::kCheckpoints);
  std::string tile;
  std::uint64_t index = 0;
  const auto put_tile = [&] {
    batch.Put(keys::Tile(project, manifest.generation(), index++), tile);
    batch.Write();
    tile.clear();
    if (index % kTilesPerFlush == 0) database_.FlushCheckpoints();
  };
  save([&](std::span<const std::byte> bytes) {
    while (!bytes.empty()) {
      const std::size_t count = std::min(bytes.size(), kTileBytes - tile.size());
      tile.append(reinterpret_cast<const char*>(bytes.data()), count);
      bytes = bytes.subspan(count);
      if (tile.size() == kTileBytes) put_tile();
    }
  });
  put_tile();
  batch.Put(keys::Manifest(project), manifest.SerializeAsString());
  batch.EraseRange(keys::Tile(project, 0, 0), keys::Tile(project, manifest.generation(), 0));
  batch.Write();
  database_.FlushCheckpoints();
}

ByteSource Store::OpenCheckpoint(std::uint64_t project, const stored::Checkpoint& manifest) const {
  return [this, project, generation = manifest.generation(), index = std::uint64_t{0},
          tile = std::string(), used = std::size_t{0}](std::span<std::byte> bytes) mutable {
    while (!bytes.empty()) {
      if (used == tile.size()) {
        used = 0;
        if (!database_.Get(Family::kCheckpoints, keys::Tile(project, generation, index++),
                           [&](std::string_view value) { tile = value; })) {
          throw Damaged("a checkpoint is incomplete");
        }
      }
      const std::size_t count = std::min(bytes.size(), tile.size() - used);
      std::memcpy(bytes.data(), tile.data() + used, count);
      used += count;
      bytes = bytes.subspan(count);
    }
  };
}

void Store::EraseDerived(std::uint64_t project) {
  for (const Family family : {Family::kTruth, Family::kCheckpoints, Family::kResults}) {
    Database::Batch batch(database_, family);
    try {
      batch.EraseRange(keys::Data(project), keys::DataEnd(project));
      batch.Write();
    } catch (const Error& error) {
      LogWarning(error.what());
    }
  }
}

}  // namespace silenced
