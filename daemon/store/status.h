#pragma once

#include <fmt/core.h>
#include <rocksdb/status.h>

#include <string_view>

#include "core/data/error.h"

namespace silenced {

inline bool MeansDamage(const rocksdb::Status& status) {
  return status.IsCorruption() || status.IsPathNotFound() || status.IsInvalidArgument() ||
         status.IsNotSupported();
}

// Damage is thrown as kInternal. Anything else may pass, and is kUnavailable.
inline void CheckStatus(const rocksdb::Status& status, std::string_view action) {
  if (status.ok()) return;
  if (MeansDamage(status)) {
    throw Error(ErrorCode::kInternal, "the data folder is damaged: " + status.ToString());
  }
  throw Error(ErrorCode::kUnavailable,
              fmt::format("cannot {} the data folder: {}", action, status.ToString()));
}

}  // namespace silenced
