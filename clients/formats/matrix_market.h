// Matrix Market's coordinate format, plain or gzipped.
#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <string_view>

#include "clients/formats/cell_matrix.h"

namespace silenced {

inline constexpr std::string_view kMatrixMarketBanner = "%%MatrixMarket";

// Whether its name ends in .mtx or .mtx.gz.
bool IsNamedMtx(const std::filesystem::path& path);

// The matrix must have a row for each feature and a column for each cell, or else the reverse.
// Only general matrices of integers or reals are read.
std::unique_ptr<EntryStream> OpenMatrixMarket(const std::filesystem::path& path, std::size_t cells,
                                              std::size_t features);

}  // namespace silenced
