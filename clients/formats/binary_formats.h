// The formats that are not one table of text: 10x folders, 10x HDF5, h5ad and FCS.
#pragma once

#include <filesystem>
#include <memory>

#include "clients/formats/reader.h"

namespace silenced {

// Recognises them by their first bytes. Null for anything else, and for a pipe, which is not read.
std::unique_ptr<Reader> OpenBinaryTable(const std::filesystem::path& path,
                                        const ReadOptions& options);

}  // namespace silenced
