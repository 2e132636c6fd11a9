#pragma once

#include <atomic>
#include <cstdint>
#include <filesystem>

#include "daemon/store/database.h"

namespace silenced {

// Copies one moment of the database into a new, private folder while writes go on, and checks the
// copy against its checksums. Returns its size in bytes.
std::uint64_t BackUp(Database& database, const std::filesystem::path& folder,
                     const std::atomic<bool>& cancel);

// Makes a new data folder of a backup, or throws and leaves it empty. Returns false if the backup's
// history, statistics and job results were missing or damaged, and were left out.
bool Restore(const std::filesystem::path& backup, const std::filesystem::path& folder);

}  // namespace silenced
