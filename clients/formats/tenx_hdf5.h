// Cell Ranger's HDF5 matrices: the group "matrix" from version 3 on, and before that a group named
// after the genome.
#pragma once

#include <filesystem>
#include <memory>

#include "clients/formats/hdf5_file.h"
#include "clients/formats/reader.h"

namespace silenced {

// Throws, listing what the file holds, if it has no such group.
std::unique_ptr<Reader> OpenTenxHdf5(const std::filesystem::path& path, const Hdf5Node& root,
                                     const ReadOptions& options);

}  // namespace silenced
