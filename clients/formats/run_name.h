// Telling apart the cells of different runs.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace silenced {

// The nearest name on the path that the lab chose: "liver" for both
// liver/outs/filtered_feature_bc_matrix/matrix.mtx.gz and liver_raw_feature_bc_matrix.h5.
std::string RunName(const std::filesystem::path& file);

// Whether a cell's name is a bare barcode or row number: "AAACCCAAGGAGAGTA-1", "17", "17-2".
bool RecursBetweenRuns(std::string_view name);

}  // namespace silenced
