// Removing from the data folder what should no longer be in it. For one thread, beside any other
// use of the store.
#pragma once

#include <atomic>
#include <cstdint>

#include "daemon/store/store.h"

namespace silenced {

// Whether a purge or a deletion has left values in the files.
bool WipeIsDue(const Store& store);

// If so, rewrites the files without them. It stays due until this has succeeded.
void Wipe(Store& store, std::atomic<bool>& cancel);

// Erases what a crash left behind of deleted projects.
void SweepOrphans(Store& store);

// Erases the receipts that were written before this time.
void ExpireReceipts(Store& store, std::int64_t unix_milliseconds, const std::atomic<bool>& cancel);

}  // namespace silenced
