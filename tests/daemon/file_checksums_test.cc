#include "daemon/store/file_checksums.h"

#include <gtest/gtest.h>

namespace silenced {
namespace {

TEST(FileChecksums, EqualThoseOfRocksDb) {
  const auto ours = FileChecksums()->CreateFileChecksumGenerator({});
  const auto theirs = rocksdb::GetFileChecksumGenCrc32cFactory()->CreateFileChecksumGenerator({});
  for (const auto& generator : {ours.get(), theirs.get()}) {
    for (std::string part = "seed"; part.size() < 100'000; part += part + '\xf7') {
      generator->Update(part.data(), part.size());
    }
    generator->Finalize();
  }
  EXPECT_EQ(ours->GetChecksum(), theirs->GetChecksum());
  EXPECT_STREQ(ours->Name(), theirs->Name());
}

}  // namespace
}  // namespace silenced
