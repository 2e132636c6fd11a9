#pragma once

namespace silenced {

// Why a data folder is opened.
enum class Access {
  // Makes it if need be. If it cannot be written now, it is read-only until it recovers.
  kWrite,
  // Changes nothing.
  kRead,
  // The same, and passes over damage.
  kSalvage,
};

}  // namespace silenced
