#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace silenced {

// Reads a list of gene names, such as the regulators: distinct, in the file's order, never empty.
std::vector<std::string> ReadGeneList(const std::filesystem::path& path);

}  // namespace silenced
