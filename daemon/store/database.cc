#include "daemon/store/database.h"

#include <future>

#include "daemon/store/derived_engine.h"
#include "daemon/store/folder.h"
#include "daemon/store/keys.h"
#include "daemon/store/status.h"
#include "daemon/store/truth_engine.h"

namespace silenced {
namespace {

rocksdb::ColumnFamilyHandle* HandleOf(const Engine::Lease& lease, Family family) {
  return lease.families[family == Family::kCheckpoints ? DerivedEngine::kCheckpoints : 0];
}

// A damaged checkpoint is simply replaced by the next.
void CheckRead(const rocksdb::Status& status, Engine& engine, Family family) {
  if (family == Family::kResults && MeansDamage(status)) {
    engine.Fail(status.ToString(), true);
    throw Error(ErrorCode::kUnavailable, "stored results are damaged and are being made again");
  }
  CheckStatus(status, "read");
}

// Calls `add` with the family's handle, which is null for a database's first family.
template <typename Add>
void AddTo(Database& database, Family family, const Add& add) {
  if (family != Family::kCheckpoints) return CheckStatus(add(nullptr), "write to");
  CheckStatus(add(HandleOf(database.engine(family).Write(), family)), "write to");
}

}  // namespace

Database::Batch::Batch(Database& database, Family family)
    : database_(database), family_(family), batch_(std::make_unique<rocksdb::WriteBatch>()) {}

Database::Batch::~Batch() = default;

void Database::Batch::Put(std::string_view key, std::string_view value) {
  AddTo(database_, family_,
        [&](rocksdb::ColumnFamilyHandle* handle) { return batch_->Put(handle, key, value); });
}

void Database::Batch::Erase(std::string_view key) {
  AddTo(database_, family_,
        [&](rocksdb::ColumnFamilyHandle* handle) { return batch_->Delete(handle, key); });
}

void Database::Batch::EraseRange(std::string_view from, std::string_view to) {
  AddTo(database_, family_,
        [&](rocksdb::ColumnFamilyHandle* handle) { return batch_->DeleteRange(handle, from, to); });
  // RocksDB 7.8 aborts if a compaction meets a write error while ranges have erased all its keys.
  // So one key stays, as it does after every write to the truth.
  if (family_ != Family::kTruth) Put(keys::kLastWrite, {});
}

void Database::Batch::Write() {
  if (family_ == Family::kTruth) {
    database_.truth_->Apply(*batch_);
  } else {
    rocksdb::WriteOptions options;
    options.disableWAL = family_ == Family::kCheckpoints;
    const Engine::Lease lease = database_.derived_->Write();
    database_.derived_->Wrote(lease.db.Write(options, batch_.get()));
  }
  batch_->Clear();
}

Database::Database(const std::filesystem::path& folder, Access access, rocksdb::Env* env)
    : folder_(folder), lock_(ClaimFolder(folder, access)) {
  rocksdb::Env& disk = env != nullptr ? *env : *rocksdb::Env::Default();
  // Each mostly waits for the disk.
  auto derived = std::async(std::launch::async,
                            [&] { return std::make_unique<DerivedEngine>(disk, folder, access); });
  truth_ = std::make_unique<TruthEngine>(disk, folder, access);
  derived_ = derived.get();
}

Database::~Database() = default;

bool Database::Get(Family family, std::string_view key,
                   const std::function<void(std::string_view)>& use) const {
  const Engine::Lease lease = engine(family).Read();
  rocksdb::PinnableSlice value;
  const rocksdb::Status status = lease.db.Get({}, HandleOf(lease, family), key, &value);
  if (status.IsNotFound()) return false;
  CheckRead(status, engine(family), family);
  use(value.ToStringView());
  return true;
}

void Database::Scan(std::string_view prefix, std::string_view from,
                    const std::function<bool(std::string_view)>& visit, Family family) const {
  ScanWithKeys(
      prefix, from, [&](std::string_view, std::string_view value) { return visit(value); }, family);
}

void Database::ScanWithKeys(std::string_view prefix, std::string_view from,
                            const std::function<bool(std::string_view, std::string_view)>& visit,
                            Family family) const {
  // No prefix ends in the byte 0xff.
  std::string end(prefix);
  ++end.back();
  const rocksdb::Slice bound(end);
  rocksdb::ReadOptions options;
  options.iterate_upper_bound = &bound;
  const Engine::Lease lease = engine(family).Read();
  const std::unique_ptr<rocksdb::Iterator> cursor(
      lease.db.NewIterator(options, HandleOf(lease, family)));
  cursor->Seek(std::max(prefix, from));
  while (cursor->Valid() && visit(cursor->key().ToStringView(), cursor->value().ToStringView())) {
    cursor->Next();
  }
  CheckRead(cursor->status(), engine(family), family);
}

void Database::Sync(Family family) {
  if (family == Family::kTruth) return truth_->Sync();
  const Engine::Lease lease = derived_->Write();
  derived_->Wrote(family == Family::kResults ? lease.db.SyncWAL()
                                             : lease.db.Flush({}, HandleOf(lease, family)));
}

void Database::Compact(Family family, std::string_view from, std::string_view to) {
  const rocksdb::Slice first(from);
  const rocksdb::Slice last(to);
  rocksdb::CompactRangeOptions options;
  options.exclusive_manual_compaction = false;
  const Engine::Lease lease = engine(family).Write();
  engine(family).Wrote(lease.db.CompactRange(options, HandleOf(lease, family), &first, &last));
}

std::uint64_t Database::FreeBytes() const { return truth_->FreeBytes(); }

bool Database::Failed(Family family) const { return engine(family).failed(); }

bool Database::Recover(Family family) { return engine(family).Recover(); }

std::uint64_t Database::derived_openings() const { return derived_->openings(); }

Engine& Database::engine(Family family) const {
  if (family == Family::kTruth) return *truth_;
  return *derived_;
}

}  // namespace silenced
