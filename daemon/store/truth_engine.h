#pragma once

#include "daemon/store/engine.h"
#include "daemon/store/watermark.h"

namespace silenced {

// The database of what cannot be made again. It refuses to open without a write that was synced.
class TruthEngine final : public Engine {
 public:
  // `data` is the data folder.
  TruthEngine(rocksdb::Env& env, const std::filesystem::path& data, Access access);
  ~TruthEngine() override;

  void Apply(rocksdb::WriteBatch& batch);
  void Sync();

  // Only kSalvage opens with any.
  std::uint64_t lost_writes() const { return lost_; }
  bool log_damaged() const { return log_damaged_; }

 private:
  void Reopen() override;
  rocksdb::Status Replay(LogSurvey& survey, bool writable);
  std::uint64_t LastWrite() const;

  const Access access_;
  bool create_ = false;
  std::uint64_t lost_ = 0;
  bool log_damaged_ = false;
  std::unique_ptr<rocksdb::Env> mended_;

  std::mutex write_mutex_;
  std::atomic<std::uint64_t> written_ = 0;
  std::mutex sync_mutex_;
  std::uint64_t synced_ = 0;
  Watermark watermark_;
};

}  // namespace silenced
