// The commands of `silenced` that work on a data folder without a daemon. Each prints what it
// finds, and returns the exit status.
#pragma once

#include <filesystem>

namespace silenced {

int RunVerify(const std::filesystem::path& data);
int RunSalvage(const std::filesystem::path& data, const std::filesystem::path& folder);
int RunRestore(const std::filesystem::path& backup, const std::filesystem::path& data);

}  // namespace silenced
