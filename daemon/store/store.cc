#include "daemon/store/store.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cstring>
#include <utility>

#include "core/data/error.h"
#include "core/data/text.h"
#include "daemon/log.h"
#include "daemon/store/keys.h"
#include "daemon/store/parsing.h"

namespace silenced {
namespace {

constexpr std::size_t kTileBytes = std::size_t{1} << 20;
// Fewer than fill a write buffer: full buffers would stall the results' writes too.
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
  if (record.purged()) {
    batch_.Erase(keys::Values(project_, record.values()));
    batch_.Put(keys::Purged(project_, record.fingerprint()), {});
  }
  if (record.ended() == 0) Index(record);
}

void Store::Transaction::Index(const stored::Record& record) {
  batch_.Put(keys::Id(project_, record.id()), keys::Number(record.sequence()));
  batch_.Put(keys::Fingerprint(project_, record.fingerprint()), keys::Number(record.sequence()));
}

void Store::Transaction::Put(const stored::Job& job) {
  batch_.Put(keys::Job(project_, job.summary().id()), job.SerializeAsString());
}

std::size_t Store::Transaction::PutValues(std::uint64_t sequence, const v1::Values& values) {
  values.SerializeToString(&scratch_);
  batch_.Put(keys::Values(project_, sequence), scratch_);
  return scratch_.size();
}

void Store::Transaction::PutReceipt(const std::string& digest,
                                    const v1::Acknowledgement& acknowledgement) {
  stored::Receipt receipt;
  *receipt.mutable_acknowledgement() = acknowledgement;
  receipt.set_unix_milliseconds(std::chrono::system_clock::now().time_since_epoch() /
                                std::chrono::milliseconds(1));
  batch_.Put(keys::Receipt(digest), receipt.SerializeAsString());
}

void Store::Transaction::PutPin(const v1::Pin& pin, const stored::Past& past) {
  batch_.Put(keys::Pin(project_, pin.name()), pin.SerializeAsString());
  batch_.Put(keys::Pinned(project_, pin.name()), past.SerializeAsString());
}

void Store::Transaction::ErasePin(const std::string& name) {
  batch_.Erase(keys::Pin(project_, name));
  batch_.Erase(keys::Pinned(project_, name));
}

void Store::Transaction::DemandWipe(std::uint64_t sequence) {
  batch_.Put(keys::Wipe(project_, sequence), {});
}

void Store::Transaction::EraseProject(const std::string& name) {
  DemandWipe(0);
  batch_.Erase(keys::Project(name));
  batch_.EraseRange(keys::Data(project_), keys::DataEnd(project_));
}

std::vector<stored::Project> Store::Projects() const {
  return AllStored<stored::Project>(database_, keys::kProjects);
}

std::set<std::uint64_t> Store::ProjectsWithData(Family family) const {
  std::set<std::uint64_t> projects;
  const auto add_first = [&](std::string_view key, std::string_view) {
    projects.insert(keys::ParseNumber(key.substr(keys::kData.size(), 8)));
    return false;
  };
  for (std::string from;; from = keys::DataEnd(*projects.rbegin())) {
    const std::size_t known = projects.size();
    database_.ScanWithKeys(keys::kData, from, add_first, family);
    if (projects.size() == known) return projects;
  }
}

stored::Progress Store::Progress(std::uint64_t project) const {
  return FindStored<stored::Progress>(database_, keys::Progress(project))
      .value_or(stored::Progress());
}

stored::Network Store::Network(std::uint64_t project) const {
  try {
    return FindStored<stored::Network>(database_, keys::Network(project), Family::kResults)
        .value_or(stored::Network());
  } catch (const Error& error) {
    LogWarning(fmt::format("ignoring a stored network: {}", error.what()));
    return {};
  }
}

std::optional<v1::Acknowledgement> Store::Receipt(const std::string& digest) const {
  const auto receipt = FindStored<stored::Receipt>(database_, keys::Receipt(digest));
  if (!receipt) return std::nullopt;
  return receipt->acknowledgement();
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
  if (auto values = FindStored<v1::Values>(database_, keys::Values(project, record.values()))) {
    return std::move(*values);
  }
  const auto now = FindStored<stored::Record>(database_, keys::Record(project, record.sequence()));
  if (now && !now->purged() && !now->lost()) throw Damaged("an experiment's values are missing");
  throw Error(ErrorCode::kNotFound,
              fmt::format("this rests on the experiment {}, which has been {}", Quoted(record.id()),
                          now && now->lost() ? "lost" : "purged"));
}

bool Store::WerePurged(std::uint64_t project, std::uint64_t fingerprint) const {
  return FindNumber(database_, keys::Purged(project, fingerprint)).has_value();
}

std::optional<stored::Checkpoint> Store::Manifest(std::uint64_t project) const {
  return FindStored<stored::Checkpoint>(database_, keys::Manifest(project), Family::kCheckpoints);
}

void Store::SaveCheckpoint(std::uint64_t project, const stored::Checkpoint& manifest,
                           const std::function<void(const ByteSink&)>& save) {
  const std::lock_guard lock(checkpoint_mutex_);
  if (!IsCurrent(project, manifest)) return;
  Database::Batch batch(database_, Family::kCheckpoints);
  std::string tile;
  std::uint64_t index = 0;
  const auto put_tile = [&] {
    batch.Put(keys::Tile(project, manifest.generation(), index++), tile);
    batch.Write();
    tile.clear();
    if (index % kTilesPerFlush == 0) database_.Sync(Family::kCheckpoints);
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
  // What an unfinished checkpoint may have left.
  batch.EraseRange(keys::Tile(project, manifest.generation(), index), keys::DataEnd(project));
  batch.Write();
  database_.Sync(Family::kCheckpoints);
  database_.Compact(Family::kCheckpoints, keys::Data(project), keys::DataEnd(project));
}

bool Store::IsCurrent(std::uint64_t project, const stored::Checkpoint& manifest) const {
  const stored::Progress now = Progress(project);
  return now.sequence() > 0 && now.purged() == manifest.progress().purged();
}

void Store::EraseStaleCheckpoint(std::uint64_t project) {
  const std::lock_guard lock(checkpoint_mutex_);
  if (const auto manifest = Manifest(project); manifest && IsCurrent(project, *manifest)) return;
  Database::Batch batch(database_, Family::kCheckpoints);
  batch.EraseRange(keys::Data(project), keys::DataEnd(project));
  batch.Write();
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
