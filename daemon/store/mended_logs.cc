#include "daemon/store/mended_logs.h"

#include <rocksdb/file_checksum.h>
#include <rocksdb/file_system.h>

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "daemon/store/keys.h"

namespace silenced {
namespace {

// A log is a series of blocks. A record is cut into fragments that each lie within one, behind a
// little-endian header: checksum (4 bytes), length (2) and kind (1).
constexpr std::size_t kLogBlock = 32768;
constexpr std::size_t kFragmentHeader = 7;
enum FragmentKind : char { kWhole = 1, kFirst, kMiddle, kLast };

std::string Fragment(char kind, std::string_view bytes) {
  const auto sum = rocksdb::GetFileChecksumGenCrc32cFactory()->CreateFileChecksumGenerator({});
  sum->Update(&kind, 1);
  sum->Update(bytes.data(), bytes.size());
  sum->Finalize();
  const auto crc = static_cast<std::uint32_t>(keys::ParseNumber(sum->GetChecksum()));
  const std::uint32_t masked = (crc >> 15 | crc << 17) + 0xa282ead8U;
  std::string fragment = keys::Number(bytes.size() << 32 | masked).substr(2);
  std::ranges::reverse(fragment);
  return (fragment += kind) += bytes;
}

void AppendRecord(std::string& log, std::string_view record) {
  for (bool first = true; first || !record.empty(); first = false) {
    if (const std::size_t left = kLogBlock - log.size() % kLogBlock; left < kFragmentHeader) {
      log.append(left, '\0');
    }
    const std::size_t room = kLogBlock - log.size() % kLogBlock - kFragmentHeader;
    const bool last = record.size() <= room;
    log += Fragment(first ? (last ? kWhole : kFirst) : (last ? kLast : kMiddle),
                    record.substr(0, room));
    record.remove_prefix(std::min(room, record.size()));
  }
}

std::string Mend(std::string_view log) {
  std::string mended;
  std::optional<std::string> record;
  for (std::size_t start = 0; start < log.size(); start += kLogBlock) {
    for (std::string_view rest = log.substr(start, kLogBlock); rest.size() >= kFragmentHeader;) {
      const std::size_t length = keys::ParseNumber(std::string{rest[5], rest[4]});
      const char kind = rest[6];
      const std::string_view bytes = rest.substr(kFragmentHeader, length);
      if (kind == kWhole || kind == kFirst) record.emplace();
      if (!rest.starts_with(Fragment(kind, bytes))) record.reset();
      if (record) *record += bytes;
      if (record && (kind == kWhole || kind == kLast)) {
        AppendRecord(mended, *record);
        record.reset();
      }
      rest.remove_prefix(kFragmentHeader + bytes.size());
    }
  }
  return mended;
}

class MendedLog : public rocksdb::FSSequentialFile {
 public:
  explicit MendedLog(std::string bytes) : bytes_(std::move(bytes)) {}

  rocksdb::IOStatus Read(std::size_t count, const rocksdb::IOOptions&, rocksdb::Slice* result,
                         char* scratch, rocksdb::IODebugContext*) override {
    *result = {scratch, bytes_.copy(scratch, count, at_)};
    return Skip(count);
  }
  rocksdb::IOStatus Skip(std::uint64_t count) override {
    at_ = std::min(at_ + count, bytes_.size());
    return rocksdb::IOStatus::OK();
  }

 private:
  std::string bytes_;
  std::size_t at_ = 0;
};

class MendingFileSystem : public rocksdb::FileSystemWrapper {
 public:
  using FileSystemWrapper::FileSystemWrapper;

  const char* Name() const override { return "MendingFileSystem"; }

  rocksdb::IOStatus NewSequentialFile(const std::string& path, const rocksdb::FileOptions& options,
                                      std::unique_ptr<rocksdb::FSSequentialFile>* file,
                                      rocksdb::IODebugContext* debug) override {
    if (!path.ends_with(".log")) return target()->NewSequentialFile(path, options, file, debug);
    std::string log;
    // What comes before a read error is still of use.
    rocksdb::ReadFileToString(target(), path, &log).PermitUncheckedError();
    *file = std::make_unique<MendedLog>(Mend(log));
    return rocksdb::IOStatus::OK();
  }
};

}  // namespace

std::unique_ptr<rocksdb::Env> WithMendedLogs(rocksdb::Env& env) {
  return rocksdb::NewCompositeEnv(std::make_shared<MendingFileSystem>(env.GetFileSystem()));
}

}  // namespace silenced
