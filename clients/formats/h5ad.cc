#include "clients/formats/h5ad.h"

#include <fmt/core.h>

#include <algorithm>

#include "clients/formats/cell_matrix.h"
#include "clients/formats/hdf5_matrix.h"
#include "core/data/text.h"

namespace silenced {
namespace {

// The data frame `obs` or `var`: a group of columns or, before 0.7, a dataset of records.
class Frame {
 public:
  Frame(const Hdf5Node& root, const std::string& name, std::size_t rows)
      : root_(root), frame_(root.Child(name)), rows_(rows) {}

  bool Has(const std::string& column) const { return frame_.Has(column); }

  std::string IndexName() const {
    if (auto name = frame_.TextAttribute("_index")) return *name;
    const std::vector<std::string> fields = frame_.Children();
    if (frame_.IsGroup() || fields.empty()) frame_.FailDamaged("it has no index");
    return fields[0];
  }

  // A missing value is visited as empty text.
  void Visit(const std::string& name, const NameVisitor& visit) const {
    const Hdf5Node column = frame_.Child(name);
    const Hdf5Node values =
        column.IsGroup() ? column.Child(column.Has("codes") ? "codes" : "values") : column;
    values.ExpectLength(rows_, "row");
    const std::optional<Hdf5Node> categories = FindCategories(name, column);
    if (!categories) return values.VisitTexts(visit);
    if (categories->Length() > kMostCells) categories->FailDamaged("it is too long");
    const std::vector<std::string> texts = categories->Texts();
    std::vector<std::int64_t> codes(rows_);
    values.Read(0, codes);
    for (const std::int64_t code : codes) {
      if (code >= std::ssize(texts)) values.FailDamaged(fmt::format("no category is {}", code));
      visit(code < 0 ? std::string_view() : texts[code]);
    }
  }

  std::vector<std::string> Column(const std::string& name) const {
    std::vector<std::string> texts;
    Visit(name, [&](std::string_view text) { texts.emplace_back(text); });
    return texts;
  }

 private:
  // Each version of anndata keeps them elsewhere.
  std::optional<Hdf5Node> FindCategories(const std::string& name, const Hdf5Node& column) const {
    const auto find = [](const Hdf5Node& parent, const std::string& group,
                         const std::string& list) {
      const bool found = parent.Has(group) && parent.Child(group).Has(list);
      return found ? std::optional(parent.Child(group).Child(list)) : std::nullopt;
    };
    if (column.HoldsText()) return std::nullopt;
    if (!frame_.IsGroup()) return find(root_, "uns", name + "_categories");
    if (!column.IsGroup()) return find(frame_, "__categories", name);
    if (!column.Has("codes")) return std::nullopt;
    const Hdf5Node categories = column.Child("categories");
    return categories.IsGroup() ? categories.Child("values") : categories;
  }

  Hdf5Node root_;
  Hdf5Node frame_;
  std::size_t rows_;
};

std::vector<std::size_t> ShapeOf(const Hdf5Node& x) {
  if (!x.IsGroup()) return x.shape();
  std::vector<std::int64_t> shape = x.IntegerAttribute("shape");
  if (shape.empty()) shape = x.IntegerAttribute("h5sparse_shape");
  return {shape.begin(), shape.end()};
}

SlicedBy SlicingOf(const Hdf5Node& x) {
  const std::string encoding =
      x.TextAttribute("encoding-type").value_or(x.TextAttribute("h5sparse_format").value_or(""));
  if (encoding == "csr_matrix" || encoding == "csr") return SlicedBy::kCell;
  if (encoding == "csc_matrix" || encoding == "csc") return SlicedBy::kFeature;
  x.Fail(fmt::format("its encoding is {}; save X as an array, CSR or CSC", Quoted(encoding)));
}

bool IsEnsemblId(std::string_view name) {
  return name.starts_with("ENS") && name.find("G0") != std::string_view::npos;
}

// So that the same run has the same genes here as in Cell Ranger's files.
void PreferSymbols(const Frame& var, CellMatrix& matrix) {
  std::vector<std::string>& names = matrix.features;
  if (2 * std::count_if(names.begin(), names.end(), IsEnsemblId) <= std::ssize(names)) return;
  for (const char* column :
       {"feature_name", "gene_symbols", "gene_symbol", "gene_name", "symbol"}) {
    if (!var.Has(column)) continue;
    std::vector<std::string> symbols = var.Column(column);
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (!symbols[i].empty()) names[i] = std::move(symbols[i]);
    }
    matrix.notes.push_back(
        fmt::format("genes are named by the column '{}', not by their Ensembl IDs", column));
    return;
  }
}

}  // namespace

bool IsH5ad(const Hdf5Node& root) { return root.Has("X") || (root.Has("obs") && root.Has("var")); }

std::unique_ptr<Reader> OpenH5ad(const std::filesystem::path& path, const Hdf5Node& root,
                                 const ReadOptions& options) {
  if (!root.Has("X")) root.Fail("it has no matrix X; set X to the layer that you mean and save it");
  const Hdf5Node x = root.Child("X");
  const std::vector<std::size_t> shape = ShapeOf(x);
  if (shape.size() != 2) x.FailDamaged("it is not a matrix");
  CheckMatrixShape(path, shape[0], shape[1]);
  const Frame obs(root, "obs", shape[0]);
  const Frame var(root, "var", shape[1]);

  CellMatrix matrix{.path = path, .format = "h5ad", .cells = shape[0]};
  matrix.features = var.Column(var.IndexName());
  PreferSymbols(var, matrix);
  if (var.Has("feature_types")) matrix.feature_types = var.Column("feature_types");
  if (root.Has("raw") || root.Has("raw.X") ||
      (root.Has("layers") && !root.Child("layers").Children().empty())) {
    matrix.notes.emplace_back("the values are those of X, not of raw or a layer");
  }
  matrix.visit_names = [obs](const NameVisitor& visit) { obs.Visit(obs.IndexName(), visit); };
  matrix.entries =
      x.IsGroup() ? OpenCompressedMatrix(x, SlicingOf(x), shape[0], shape[1]) : OpenDenseMatrix(x);
  return OpenCellMatrix(std::move(matrix), options);
}

}  // namespace silenced
