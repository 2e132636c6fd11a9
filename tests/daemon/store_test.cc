// The traps of RocksDB, and the upkeep of the files.
#include <gmock/gmock.h>

#include "daemon/store/keys.h"
#include "daemon/store/upkeep.h"
#include "tests/daemon/station.h"

namespace silenced {
namespace {

class Disk : public testing::Test {
 protected:
  void Open() { store_.emplace(folder_.path(), Access::kWrite, env_.get()); }

  void Put(const std::string& key, Family family = Family::kTruth) {
    Database::Batch batch(store_->database(), family);
    batch.Put(key, std::string(100, 'v'));
    batch.Write();
  }
  bool Has(const std::string& key, Family family = Family::kTruth) {
    return store_->database().Get(family, key, [](std::string_view) {});
  }

  // Leaves 100 synced records of equal size in the log, and returns its path.
  std::filesystem::path FillLog() {
    Open();
    for (int i = 100; i < 200; ++i) Put("k" + std::to_string(i));
    store_->Sync();
    store_.reset();
    for (const auto& [path, bytes] : AllFiles(folder_.path() + "/db")) {
      if (path.extension() == ".log") return path;
    }
    throw Error("no log");
  }

  void ExpectRefusedUntouched(const std::string& cause) {
    const auto before = AllFiles(folder_.path() + "/db");
    EXPECT_THAT([&] { Open(); }, testing::ThrowsMessage<Error>(testing::HasSubstr(cause)));
    EXPECT_TRUE(AllFiles(folder_.path() + "/db") == before);
  }

  static void Overwrite(const std::filesystem::path& file, std::size_t at,
                        const std::string& with) {
    std::fstream(file, std::ios::in | std::ios::out | std::ios::binary)
            .seekp(static_cast<std::streamoff>(at))
        << with;
  }

  // Gives the project a sequence, without which it counts as deleted.
  void Advance(std::uint64_t project, std::uint64_t purged = 0) {
    stored::Progress progress;
    progress.set_sequence(1);
    progress.set_purged(purged);
    Store::Transaction transaction(*store_, project);
    transaction.Put(progress);
    transaction.Write();
  }

  void Checkpoint(std::uint64_t generation, std::size_t bytes) {
    stored::Checkpoint manifest;
    manifest.set_generation(generation);
    store_->SaveCheckpoint(1, manifest,
                           [&](const ByteSink& write) { write(std::vector<std::byte>(bytes)); });
  }

  ScratchFolder folder_;
  std::shared_ptr<FaultyDisk> disk_ = std::make_shared<FaultyDisk>(0);
  std::unique_ptr<rocksdb::Env> env_ = rocksdb::NewCompositeEnv(disk_);
  std::optional<Store> store_;
};

TEST_F(Disk, OneSyncMakesAWriteDurable) {
  Open();
  Put("first");
  store_->Sync();
  const std::int64_t before = disk_->syncs();
  Put("synced");
  store_->Sync();
  EXPECT_EQ(disk_->syncs(), before + 1);
  Put("unsynced");
  disk_->Arm(Fault::kPowerLoss, 0);
  store_.reset();
  disk_->Reboot();
  Open();
  EXPECT_TRUE(Has("synced"));
  EXPECT_FALSE(Has("unsynced"));
}

TEST_F(Disk, ADamagedByteInTheLogIsRefused) {
  const std::filesystem::path log = FillLog();
  Overwrite(log, file_size(log) / 10 + 50, "!");
  ExpectRefusedUntouched("silenced salvage");
}

TEST_F(Disk, ADamagedLengthIsNotTakenForATornTail) {
  const std::filesystem::path log = FillLog();
  // The high byte of the length of the 91st record.
  Overwrite(log, file_size(log) / 100 * 90 + 5, "\x20");
  ExpectRefusedUntouched("lacks 10 writes");
}

TEST_F(Disk, AShortenedOrMissingLogIsRefused) {
  const std::filesystem::path log = FillLog();
  const std::string whole = Contents(log);
  resize_file(log, whole.size() / 2);
  ExpectRefusedUntouched("lacks 50 writes");
  remove(log);
  ExpectRefusedUntouched("lacks 100 writes");
  std::ofstream(log, std::ios::binary) << whole;
  Open();
  EXPECT_TRUE(Has("k199"));
}

TEST_F(Disk, ATornTailIsAccepted) {
  const std::filesystem::path log = FillLog();
  const std::string start = Contents(log).substr(0, 60);
  std::ofstream(log, std::ios::binary | std::ios::app) << start;
  Open();
  EXPECT_TRUE(Has("k199"));
}

TEST_F(Disk, ALostDatabaseIsNotMadeAnew) {
  FillLog();
  std::filesystem::remove(folder_.path() + "/db/CURRENT");
  ExpectRefusedUntouched("damaged");
}

TEST_F(Disk, AFullOneServesReadsEvenAfterARestart) {
  FillLog();
  Open();
  Put("logged");
  store_->Sync();
  disk_->Arm(Fault::kFull, 0);
  for (int start = 0; start < 2; ++start) {
    EXPECT_THAT([&] { Put("refused"); },
                testing::Throws<Error>(testing::Field(&Error::code, ErrorCode::kUnavailable)));
    EXPECT_FALSE(store_->database().Recover(Family::kTruth));
    EXPECT_TRUE(Has("k150") && Has("logged"));
    Open();
  }
  disk_->Repair();
  EXPECT_TRUE(store_->database().Recover(Family::kTruth));
  Put("accepted");
  store_->Sync();
}

TEST_F(Disk, OldCheckpointsGiveBackTheirRoom) {
  constexpr std::size_t kBytes = std::size_t{3} << 20;
  Open();
  Advance(1);
  for (std::uint64_t generation = 1; generation <= 6; ++generation) Checkpoint(generation, kBytes);
  store_.reset();
  std::size_t held = 0;
  for (const auto& [path, bytes] : AllFiles(folder_.path())) held += bytes.size();
  EXPECT_GT(held, kBytes);
  EXPECT_LT(held, kBytes * 3 / 2);
}

TEST_F(Disk, ACheckpointFromBeforeAPurgeIsNotSaved) {
  Open();
  Advance(1, 1);
  Checkpoint(1, 100);
  EXPECT_FALSE(store_->Manifest(1));
}

TEST_F(Disk, AWipeRemovesALogThatHoldsOnlyATornRecord) {
  Open();
  Store::Transaction transaction(*store_, 1);
  transaction.DemandWipe(1);
  transaction.Write();
  Open();
  Put("torn");
  store_.reset();
  for (const auto& [path, bytes] : AllFiles(folder_.path() + "/db")) {
    if (path.extension() == ".log") resize_file(path, bytes.size() / 2);
  }
  Open();
  std::atomic<bool> cancel = false;
  Wipe(*store_, cancel);
  EXPECT_FALSE(WipeIsDue(*store_));
  store_.reset();
  for (const auto& [path, bytes] : AllFiles(folder_.path())) {
    EXPECT_THAT(bytes, testing::Not(testing::HasSubstr("vvvvvvvv"))) << path;
  }
}

TEST_F(Disk, OrphansAreSwept) {
  Open();
  stored::Project kept;
  kept.set_name("kept");
  kept.set_id(2);
  Store::Transaction transaction(*store_, 2);
  transaction.Put(kept);
  transaction.Write();
  for (const Family family : {Family::kTruth, Family::kResults, Family::kCheckpoints}) {
    for (const std::uint64_t project : {1, 2, 3}) Put(keys::Network(project), family);
    SweepOrphans(*store_);
    EXPECT_THAT(store_->ProjectsWithData(family), testing::ElementsAre(2));
  }
}

TEST_F(Disk, OnlyOldReceiptsExpire) {
  constexpr int kReceipts = 25'000;
  Open();
  const std::int64_t before = UnixMilliseconds();
  Store::Transaction transaction(*store_, 1);
  for (int i = 0; i < kReceipts; ++i) transaction.PutReceipt(std::to_string(i), {});
  transaction.Write();
  const auto left = [&] {
    int count = 0;
    store_->database().Scan(keys::kReceipts, {}, [&](std::string_view) { return ++count > 0; });
    return count;
  };
  ExpireReceipts(*store_, before, false);
  EXPECT_EQ(left(), kReceipts);
  ExpireReceipts(*store_, UnixMilliseconds() + 1, false);
  EXPECT_EQ(left(), 0);
}

}  // namespace
}  // namespace silenced
