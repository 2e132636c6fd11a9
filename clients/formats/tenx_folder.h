// Cell Ranger's three files: matrix.mtx, features.tsv (genes.tsv before version 3) and
// barcodes.tsv. Each may be gzipped, and GEO gives all three one prefix.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "clients/formats/reader.h"

namespace silenced {

enum class TenxList { kFeatures, kBarcodes };

// The name of the list that goes with a matrix file's name, among the files that exist.
std::optional<std::string> FindTenxList(const std::string& matrix, TenxList list,
                                        const std::function<bool(const std::string&)>& exists);

// The folder's matrix file, if it has one. Throws if it has several.
std::optional<std::filesystem::path> FindTenxMatrix(const std::filesystem::path& folder);

std::unique_ptr<Reader> OpenTenxMatrix(const std::filesystem::path& path,
                                       const ReadOptions& options);

}  // namespace silenced
