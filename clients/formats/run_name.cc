#include "clients/formats/run_name.h"

#include <algorithm>
#include <array>

#include "clients/formats/names.h"

namespace silenced {
namespace {

constexpr std::size_t kShortestBarcode = 8;

// The words in the names that Cell Ranger, STARsolo and scanpy's users give to every run's output.
bool IsGenericWord(std::string_view word) {
  static constexpr auto kWords = std::to_array<std::string_view>(
      {"",         "adata", "anndata",  "bc",  "count", "counts", "data",   "feature",
       "filtered", "gene",  "genefull", "gz",  "h5",    "h5ad",   "hdf5",   "matrices",
       "matrix",   "mex",   "mtx",      "out", "outs",  "raw",    "sample", "solo"});
  return std::find(kWords.begin(), kWords.end(), Simplified(word)) != kWords.end();
}

std::string WithoutGenericEnding(std::string name) {
  while (!name.empty()) {
    const std::size_t separator = name.find_last_of("_.-");
    const bool only_word = separator == std::string::npos;
    if (!IsGenericWord(name.substr(only_word ? 0 : separator))) break;
    name.resize(only_word ? 0 : separator);
  }
  return name;
}

}  // namespace

std::string RunName(const std::filesystem::path& file) {
  for (auto path = std::filesystem::absolute(file).lexically_normal(); path.has_relative_path();
       path = path.parent_path()) {
    std::string name = WithoutGenericEnding(path.filename());
    // Cell Ranger 2 makes a folder for each genome.
    const bool genome =
        path.parent_path().filename().string().find("gene_bc_matrices") != std::string::npos &&
        std::filesystem::is_directory(path);
    if (!name.empty() && !genome) return name;
  }
  return {};
}

bool RecursBetweenRuns(std::string_view name) {
  const std::size_t bases = std::min(name.find_first_not_of("ACGTN"), name.size());
  return (bases == 0 || bases >= kShortestBarcode) &&
         name.find_first_not_of("0123456789-", bases) == std::string_view::npos;
}

}  // namespace silenced
