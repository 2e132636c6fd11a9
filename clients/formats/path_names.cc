#include "clients/formats/path_names.h"

#include <algorithm>
#include <unordered_map>
#include <utility>
#include <vector>

#include "clients/formats/names.h"

namespace silenced {
namespace {

// Without what aligners and samtools append to a sample's name. It may become empty.
std::string WithoutToolSuffixes(std::string name) {
  for (const std::string_view star : {"Aligned.", "ReadsPerGene.out"}) {
    name.resize(std::min(name.rfind(star), name.size()));
  }
  while (!name.empty()) {
    const std::size_t word = name.find_last_of("._-") + 1;
    if (!IsOneOf(Simplified(name.substr(word)), {"", "sorted", "sort", "dedup", "markdup"})) break;
    name.resize(word == 0 ? 0 : word - 1);
  }
  return name;
}

// Whether a file or folder is named after a tool or its output.
bool IsToolName(std::string_view name) {
  return IsOneOf(Simplified(name),
                 {"quant", "quantgenes", "salmon", "kallisto", "star", "htseq", "htseqcount",
                  "htseqcounts", "featurecounts", "acceptedhits", "aligned", "out", "output"});
}

// The folders that lead to a sample's name, and then that name.
std::vector<std::string> PathToName(const std::filesystem::path& folder, const std::string& stem) {
  std::vector<std::string> parts;
  for (const std::filesystem::path& part : folder.relative_path().lexically_normal()) {
    if (!part.empty() && part != "." && part != "..") parts.push_back(part);
  }
  const std::string name = WithoutToolSuffixes(stem);
  if (parts.empty() || !(name.empty() || IsToolName(name) || Classify(name) == Heading::kMeasure)) {
    parts.push_back(name.empty() ? stem : name);
  }
  while (parts.size() > 1 && IsToolName(parts.back())) parts.pop_back();
  return parts;
}

}  // namespace

std::optional<std::string> NameAfterFile(const std::filesystem::path& path) {
  std::error_code ignored;
  if (path == "-" || path.parent_path() == "/dev" ||
      !std::filesystem::is_regular_file(path, ignored)) {
    return std::nullopt;
  }
  return PathToName(std::filesystem::absolute(path).parent_path(),
                    (path.extension() == ".gz" ? path.stem() : path).stem())
      .back();
}

bool IsAlignmentFile(std::string_view name) {
  return name.ends_with(".bam") || name.ends_with(".sam") || name.ends_with(".cram");
}

bool ShortenAlignmentFiles(std::span<std::string> names) {
  if (std::none_of(names.begin(), names.end(), IsAlignmentFile)) return false;
  std::vector<std::string> shortened(names.begin(), names.end());
  std::vector<std::vector<std::string>> unused(names.size());
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (!IsAlignmentFile(names[i])) continue;
    std::replace(shortened[i].begin(), shortened[i].end(), '\\', '/');
    const std::filesystem::path path = shortened[i];
    unused[i] = PathToName(path.parent_path(), path.stem());
    shortened[i] = unused[i].back();
    unused[i].pop_back();
  }
  for (bool changed = true; std::exchange(changed, false);) {
    std::unordered_map<std::string, std::size_t> uses;
    for (const std::string& name : shortened) ++uses[name];
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (uses[shortened[i]] < 2 || shortened[i] == names[i]) continue;
      changed = true;
      shortened[i] = unused[i].empty() ? names[i] : unused[i].back() + '/' + shortened[i];
      if (!unused[i].empty()) unused[i].pop_back();
    }
  }
  std::swap_ranges(names.begin(), names.end(), shortened.begin());
  return !std::equal(names.begin(), names.end(), shortened.begin());
}

}  // namespace silenced
