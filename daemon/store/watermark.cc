#include "daemon/store/watermark.h"

#include <rocksdb/write_batch.h>

#include <algorithm>

#include "daemon/store/keys.h"
#include "daemon/store/status.h"

namespace silenced {
namespace {

constexpr std::size_t kNumberBytes = 8;

std::string MarkOf(std::uint64_t number) { return keys::Number(number) + keys::Number(~number); }

}  // namespace

std::uint64_t Watermark::Read() const {
  if (env_.FileExists(path_).IsNotFound()) return 0;
  std::string bytes;
  CheckStatus(rocksdb::ReadFileToString(&env_, path_, &bytes), "read");
  const std::uint64_t number = keys::ParseNumber(bytes.substr(0, kNumberBytes));
  return bytes.starts_with(MarkOf(number)) ? number : 0;
}

rocksdb::Status Watermark::Write(std::uint64_t number) {
  rocksdb::Status status;
  if (!file_ && env_.FileExists(path_).IsNotFound()) {
    status = rocksdb::WriteStringToFile(&env_, MarkOf(number), path_, true);
  }
  if (!file_ && status.ok()) status = env_.NewRandomRWFile(path_, &file_, {});
  return status.ok() ? file_->Write(0, MarkOf(number)) : status;
}

LogSurvey::Findings LogSurvey::Judge(std::uint64_t flushed, std::uint64_t synced) const {
  Findings findings{flushed};
  std::uint64_t seen = flushed;
  std::uint64_t log = 0;
  for (const Run& run : runs_) {
    if (run.first <= findings.reach + 1) findings.reach = std::max(findings.reach, run.last);
    // A power loss may take the unsynced end of one log and leave the start of the next.
    const std::uint64_t owed = run.log == log ? run.first - 1 : std::min(run.first - 1, synced);
    findings.lost += owed - std::min(owed, seen);
    seen = std::max(seen, run.last);
    log = run.log;
  }
  findings.lost += synced - std::min(synced, seen);
  return findings;
}

void LogSurvey::ColumnFamilyLogNumberMap(const std::map<std::uint32_t, std::uint64_t>& first_logs,
                                         const std::map<std::string, std::uint32_t>&) {
  first_log_ = first_logs.begin()->second;
}

LogSurvey::WalProcessingOption LogSurvey::LogRecordFound(unsigned long long log, const std::string&,
                                                         const rocksdb::WriteBatch& batch,
                                                         rocksdb::WriteBatch*, bool*) {
  if (log < first_log_ || batch.Count() == 0) return WalProcessingOption::kIgnoreCurrentRecord;
  const std::string_view bytes = batch.Data();
  const std::uint64_t number = keys::ParseNumber(bytes.substr(bytes.size() - kNumberBytes));
  if (!runs_.empty() && runs_.back().log == log && runs_.back().last + 1 == number) {
    runs_.back().last = number;
  } else {
    runs_.push_back({log, number, number});
  }
  return number <= last_ ? WalProcessingOption::kContinueProcessing
                         : WalProcessingOption::kIgnoreCurrentRecord;
}

}  // namespace silenced
