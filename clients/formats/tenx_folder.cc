#include "clients/formats/tenx_folder.h"

#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <vector>

#include "clients/formats/cell_matrix.h"
#include "clients/formats/cells.h"
#include "clients/formats/file_bytes.h"
#include "clients/formats/matrix_market.h"
#include "core/data/error.h"
#include "core/data/text.h"

namespace silenced {
namespace {

constexpr std::size_t kListChunkBytes = std::size_t{1} << 16;

std::vector<std::string> ListPrefixes(const std::string& matrix) {
  const std::string stem = matrix.substr(0, matrix.rfind(".mtx"));
  const std::size_t word = stem.rfind("matrix");
  if (word != std::string::npos) return {stem.substr(0, word)};
  return {stem + "_", stem + ".", ""};
}

std::filesystem::path FindList(const std::filesystem::path& matrix, TenxList list) {
  const std::filesystem::path folder = matrix.parent_path();
  const auto exists = [&](const std::string& name) {
    std::error_code ignored;
    return std::filesystem::is_regular_file(folder / name, ignored);
  };
  if (const auto name = FindTenxList(matrix.filename(), list, exists)) return folder / *name;
  throw Error(
      fmt::format("{} has no {}{}.tsv or .tsv.gz beside it; keep a run's matrix, features "
                  "and barcodes in one folder",
                  matrix.string(), ListPrefixes(matrix.filename())[0],
                  list == TenxList::kBarcodes ? "barcodes" : "features"));
}

// Visits each line that is not empty, and returns their number.
std::size_t VisitLines(const std::filesystem::path& path, std::size_t most,
                       const NameVisitor& visit) {
  ByteStream stream(path);
  std::string text;
  std::size_t lines = 0;
  for (bool first = true, more = true; more; first = false) {
    const std::size_t kept = text.size();
    text.resize(kept + kListChunkBytes);
    text.resize(kept + stream.Read(std::span(text).subspan(kept)));
    more = text.size() > kept;
    if (!more) text += '\n';
    std::size_t start = first && text.starts_with("\xef\xbb\xbf") ? 3 : 0;
    for (std::size_t end = 0; (end = text.find_first_of("\r\n", start)) != std::string::npos;
         start = end + 1) {
      if (end == start) continue;
      if (++lines > most) {
        throw Error(ErrorCode::kTooLarge,
                    fmt::format("{} is over the limit of {}; filter the matrix", path.string(),
                                Count(most, "line")));
      }
      visit(std::string_view(text).substr(start, end - start));
    }
    text.erase(0, start);
    if (text.size() > kListChunkBytes) {
      throw Error(fmt::format("{}, line {}: it is too long for a name; copy the file again",
                              path.string(), lines + 1));
    }
  }
  if (lines == 0) throw Error(fmt::format("{} is empty; copy it again", path.string()));
  return lines;
}

// The columns are ID, symbol and type. Older files stop after the first or the second.
void ReadFeatures(const std::filesystem::path& path, CellMatrix& matrix) {
  std::size_t width = 0;
  VisitLines(path, kMostFeatures, [&](std::string_view line) {
    std::vector<std::string> cells = SplitCells(line, '\t');
    const std::size_t filled = std::min<std::size_t>(cells.size(), 3);
    if (matrix.features.empty()) width = filled;
    if (filled == 0 || filled < width) {
      throw Error(fmt::format("{}, line {}: it lacks a column; copy the file again", path.string(),
                              matrix.features.size() + 1));
    }
    matrix.features.push_back(std::move(cells[width > 1 && !cells[1].empty() ? 1 : 0]));
    if (width > 2) matrix.feature_types.push_back(std::move(cells[2]));
  });
}

}  // namespace

std::optional<std::string> FindTenxList(const std::string& matrix, TenxList list,
                                        const std::function<bool(const std::string&)>& exists) {
  const std::vector<std::string_view> words =
      list == TenxList::kBarcodes ? std::vector<std::string_view>{"barcodes"}
                                  : std::vector<std::string_view>{"features", "genes"};
  for (const std::string& prefix : ListPrefixes(matrix)) {
    for (const std::string_view word : words) {
      for (const std::string_view ending : {".tsv.gz", ".tsv", ".txt.gz", ".txt"}) {
        if (std::string name = fmt::format("{}{}{}", prefix, word, ending); exists(name))
          return name;
      }
    }
  }
  return std::nullopt;
}

std::optional<std::filesystem::path> FindTenxMatrix(const std::filesystem::path& folder) {
  std::vector<std::string> names;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(folder, ignored)) {
    const std::string name = entry.path().filename();
    if (IsNamedMtx(name) && !name.starts_with('.')) names.push_back(name);
  }
  if (names.empty()) return std::nullopt;
  if (names.size() == 1) return folder / names[0];
  std::sort(names.begin(), names.end());
  throw Error(fmt::format("{} holds {} ({}); name the files that you mean", folder.string(),
                          Count(names.size(), "matrix", "matrices"), Sample(names)));
}

std::unique_ptr<Reader> OpenTenxMatrix(const std::filesystem::path& path,
                                       const ReadOptions& options) {
  CellMatrix matrix{.path = path, .format = "10x folder", .barcoded = true};
  ReadFeatures(FindList(path, TenxList::kFeatures), matrix);
  const std::filesystem::path barcodes = FindList(path, TenxList::kBarcodes);
  matrix.cells = VisitLines(barcodes, kMostCells, [](std::string_view) {});
  matrix.visit_names = [barcodes](const NameVisitor& visit) {
    VisitLines(barcodes, kMostCells,
               [&](std::string_view line) { visit(line.substr(0, line.find('\t'))); });
  };
  matrix.entries = OpenMatrixMarket(path, matrix.cells, matrix.features.size());
  return OpenCellMatrix(std::move(matrix), options);
}

}  // namespace silenced
