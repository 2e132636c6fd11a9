// Proof that the log is whole. RocksDB takes some damage for the torn end of a crash, and goes on
// with what came before. So every write ends in its number, and the number of the last synced one
// is kept outside the log.
#pragma once

#include <rocksdb/env.h>
#include <rocksdb/wal_filter.h>

#include <cstdint>
#include <limits>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace silenced {

// It is never synced, which would double the cost of an acknowledgement. After a power loss it may
// therefore lag, but it is never ahead.
class Watermark {
 public:
  Watermark(rocksdb::Env& env, std::string file) : env_(env), path_(std::move(file)) {}

  // Zero if the file is missing or torn.
  std::uint64_t Read() const;
  rocksdb::Status Write(std::uint64_t number);

 private:
  rocksdb::Env& env_;
  std::string path_;
  std::unique_ptr<rocksdb::RandomRWFile> file_;
};

// Notes which writes RocksDB finds in the logs, and lets it replay those up to `last`.
class LogSurvey : public rocksdb::WalFilter {
 public:
  static constexpr std::uint64_t kAll = std::numeric_limits<std::uint64_t>::max();

  struct Findings {
    // The last write before any gap.
    std::uint64_t reach = 0;
    // How many are known to have been made, and are gone. A crash explains none of them.
    std::uint64_t lost = 0;
  };

  explicit LogSurvey(std::uint64_t last) : last_(last) {}

  // `flushed` is the last write in the tables, and `synced` the watermark.
  Findings Judge(std::uint64_t flushed, std::uint64_t synced) const;

  const char* Name() const override { return "LogSurvey"; }
  void ColumnFamilyLogNumberMap(const std::map<std::uint32_t, std::uint64_t>& first_logs,
                                const std::map<std::string, std::uint32_t>&) override;
  WalProcessingOption LogRecordFound(unsigned long long log, const std::string&,
                                     const rocksdb::WriteBatch& batch, rocksdb::WriteBatch*,
                                     bool*) override;

 private:
  // Consecutive writes in one log.
  struct Run {
    std::uint64_t log;
    std::uint64_t first;
    std::uint64_t last;
  };

  std::uint64_t last_;
  std::uint64_t first_log_ = 0;
  std::vector<Run> runs_;
};

}  // namespace silenced
