#pragma once

#include <rocksdb/file_checksum.h>

#include <memory>

namespace silenced {

// RocksDB's CRC-32C of whole files, computed by ISA-L: Debian's RocksDB lacks the instruction.
std::shared_ptr<rocksdb::FileChecksumGenFactory> FileChecksums();

}  // namespace silenced
