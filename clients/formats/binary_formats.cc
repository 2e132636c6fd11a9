#include "clients/formats/binary_formats.h"

#include <fmt/core.h>

#include "clients/formats/fcs.h"
#include "clients/formats/file_bytes.h"
#include "clients/formats/h5ad.h"
#include "clients/formats/hdf5_file.h"
#include "clients/formats/matrix_market.h"
#include "clients/formats/tenx_folder.h"
#include "clients/formats/tenx_hdf5.h"
#include "core/data/error.h"

namespace silenced {
namespace {

std::unique_ptr<Reader> OpenHdf5Table(const std::filesystem::path& path,
                                      const ReadOptions& options) {
  const Hdf5Node root = Hdf5Node::OpenFile(path);
  if (IsH5ad(root)) return OpenH5ad(path, root, options);
  return OpenTenxHdf5(path, root, options);
}

}  // namespace

std::unique_ptr<Reader> OpenBinaryTable(const std::filesystem::path& path,
                                        const ReadOptions& options) {
  if (path == "-") return nullptr;
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) {
    const auto matrix = FindTenxMatrix(path);
    return matrix ? OpenTenxMatrix(*matrix, options) : nullptr;
  }
  if (!std::filesystem::is_regular_file(path, ignored)) return nullptr;

  ByteStream stream(path);
  std::string start(16, '\0');
  start.resize(stream.Read(start));
  if (StartsFcs(start)) return OpenFcs(path, options);
  // Without its banner, a matrix's triplets could pass for a table.
  if (start.starts_with(kMatrixMarketBanner) || IsNamedMtx(path)) {
    return OpenTenxMatrix(path, options);
  }
  if (!start.starts_with(kHdf5Signature)) return nullptr;
  if (stream.gzipped()) {
    throw Error(fmt::format("{} is a gzipped HDF5 file; unpack it with gunzip", path.string()));
  }
  return OpenHdf5Table(path, options);
}

}  // namespace silenced
