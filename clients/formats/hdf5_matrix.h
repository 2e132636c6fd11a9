// The matrices of 10x HDF5 and h5ad files, as streams of entries.
#pragma once

#include <cstddef>
#include <memory>

#include "clients/formats/cell_matrix.h"
#include "clients/formats/hdf5_file.h"

namespace silenced {

enum class SlicedBy { kCell, kFeature };

// A group of `data`, `indices` and `indptr`, as SciPy keeps a compressed sparse matrix.
std::unique_ptr<EntryStream> OpenCompressedMatrix(const Hdf5Node& group, SlicedBy sliced_by,
                                                  std::size_t cells, std::size_t features);

// A dataset with a row for each cell.
std::unique_ptr<EntryStream> OpenDenseMatrix(const Hdf5Node& dataset);

}  // namespace silenced
