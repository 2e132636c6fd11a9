// Sound containers around fuzzed content. Mutating a zip or HDF5 file directly would test the
// library that opens it, and would rarely get past it.
#pragma once

#include <filesystem>
#include <string_view>

namespace silenced::fuzz {

// Parts end in a form feed, and each starts with a line that holds its name.
std::filesystem::path WriteWorkbook(std::string_view parts);

// The matrix, the features and the barcodes, with form feeds between them.
std::filesystem::path WriteTenxFolder(std::string_view parts);

// Each line is "PATH[@ATTRIBUTE] TYPE COLUMNS VALUE...". The types are i (integers), f (reals),
// s (strings of one width) and v (of any length). With 0 columns the values are a list.
std::filesystem::path WriteHdf5(std::string_view lines);

}  // namespace silenced::fuzz
