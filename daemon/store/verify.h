#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace silenced {

// What was found in a data folder, a sentence each.
struct FolderReport {
  std::vector<std::string> notes;
  std::vector<std::string> faults;
};

// Reads every byte of a data folder that no daemon is using, and changes none.
FolderReport Verify(const std::filesystem::path& folder);

}  // namespace silenced
