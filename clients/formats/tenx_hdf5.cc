#include "clients/formats/tenx_hdf5.h"

#include <fmt/core.h>

#include <array>

#include "clients/formats/cell_matrix.h"
#include "clients/formats/hdf5_matrix.h"
#include "core/data/text.h"

namespace silenced {
namespace {

Hdf5Node FindMatrixGroup(const Hdf5Node& root) {
  if (root.Has("matrix") && root.Child("matrix").IsGroup()) return root.Child("matrix");
  std::vector<std::string> members;
  std::vector<std::string> genomes;
  std::optional<Hdf5Node> found;
  for (const std::string& name : root.Children()) {
    members.push_back(Quoted(name));
    if (!root.Child(name).Has("gene_names")) continue;
    genomes.push_back(Quoted(name));
    found = root.Child(name);
  }
  if (!found) {
    root.Fail(
        fmt::format("this HDF5 file is neither a 10x matrix nor h5ad, as it holds {}; export "
                    "the expression matrix as one of those",
                    members.empty() ? "nothing" : Sample(members)));
  }
  if (genomes.size() > 1) {
    root.Fail(
        fmt::format("it holds a matrix for each of the genomes {}; name the folder that Cell "
                    "Ranger made for one of them",
                    Sample(genomes)));
  }
  return *found;
}

}  // namespace

std::unique_ptr<Reader> OpenTenxHdf5(const std::filesystem::path& path, const Hdf5Node& root,
                                     const ReadOptions& options) {
  const Hdf5Node group = FindMatrixGroup(root);
  const Hdf5Node shape = group.Child("shape");
  shape.ExpectLength(2, "number");
  std::array<std::int64_t, 2> extents{};
  shape.Read(0, extents);
  const std::size_t features = extents[0];
  const std::size_t cells = extents[1];
  CheckMatrixShape(path, cells, features);

  CellMatrix matrix{.path = path, .format = "10x HDF5", .cells = cells, .barcoded = true};
  const auto per_feature = [&](const Hdf5Node& list) {
    list.ExpectLength(features, "name");
    return list.Texts();
  };
  if (group.Has("features")) {
    const Hdf5Node table = group.Child("features");
    matrix.features = per_feature(table.Child("name"));
    if (table.Has("feature_type")) matrix.feature_types = per_feature(table.Child("feature_type"));
  } else {
    matrix.features = per_feature(group.Child("gene_names"));
  }
  const Hdf5Node barcodes = group.Child("barcodes");
  barcodes.ExpectLength(cells, "barcode");
  matrix.visit_names = [barcodes](const NameVisitor& visit) { barcodes.VisitTexts(visit); };
  matrix.entries = OpenCompressedMatrix(group, SlicedBy::kCell, cells, features);
  return OpenCellMatrix(std::move(matrix), options);
}

}  // namespace silenced
