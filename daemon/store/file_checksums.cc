#include "daemon/store/file_checksums.h"

#include <isa-l/crc.h>

#include "daemon/store/keys.h"

namespace silenced {
namespace {

class FileCrc : public rocksdb::FileChecksumGenerator {
 public:
  // RocksDB writes a buffer at a time, so the size fits.
  void Update(const char* data, std::size_t size) override {
    crc_ = crc32_iscsi(reinterpret_cast<unsigned char*>(const_cast<char*>(data)),
                       static_cast<int>(size), crc_);
  }
  void Finalize() override {}
  std::string GetChecksum() const override { return keys::Number(~crc_).substr(4); }
  const char* Name() const override { return rocksdb::kStandardDbFileChecksumFuncName; }

 private:
  std::uint32_t crc_ = ~std::uint32_t{0};
};

class FileCrcFactory : public rocksdb::FileChecksumGenFactory {
 public:
  std::unique_ptr<rocksdb::FileChecksumGenerator> CreateFileChecksumGenerator(
      const rocksdb::FileChecksumGenContext&) override {
    return std::make_unique<FileCrc>();
  }
  const char* Name() const override { return "FileChecksumGenCrc32cFactory"; }
};

}  // namespace

std::shared_ptr<rocksdb::FileChecksumGenFactory> FileChecksums() {
  return std::make_shared<FileCrcFactory>();
}

}  // namespace silenced
