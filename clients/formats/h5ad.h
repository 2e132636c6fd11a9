// The matrix X of an AnnData file, in the encodings of anndata 0.6, 0.7, and 0.8 or later.
#pragma once

#include <filesystem>
#include <memory>

#include "clients/formats/hdf5_file.h"
#include "clients/formats/reader.h"

namespace silenced {

bool IsH5ad(const Hdf5Node& root);

std::unique_ptr<Reader> OpenH5ad(const std::filesystem::path& path, const Hdf5Node& root,
                                 const ReadOptions& options);

}  // namespace silenced
