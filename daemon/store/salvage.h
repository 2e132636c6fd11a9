#pragma once

#include <filesystem>

#include "daemon/store/verify.h"

namespace silenced {

// Copies the projects, experiments and pins that can still be read into a new data folder. The
// faults name what could not be saved. The old folder stays as it is.
FolderReport Salvage(const std::filesystem::path& damaged, const std::filesystem::path& folder);

}  // namespace silenced
