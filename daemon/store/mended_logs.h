#pragma once

#include <rocksdb/env.h>

#include <memory>

namespace silenced {

// A view of the disk in which each log holds only its intact records. RocksDB 7.8 has a mode that
// skips the others, but it gives up if a large record follows a damaged large one.
std::unique_ptr<rocksdb::Env> WithMendedLogs(rocksdb::Env& env);

}  // namespace silenced
