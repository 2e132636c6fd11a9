#include "clients/formats/gmt.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "clients/formats/cells.h"
#include "clients/formats/names.h"
#include "clients/formats/numbers.h"
#include "core/data/error.h"
#include "core/data/text.h"

namespace silenced {
namespace {

// Sets differ in size, so no separator splits the lines evenly. A spreadsheet may have replaced the
// tabs.
char SeparatorOfSets(std::span<const Line> lines) {
  const std::vector<Line> sample = Spread(lines);
  char best = '\t';
  std::size_t most = 0;
  for (const char separator : {'\t', ',', ';', '|'}) {
    std::size_t cells = 0;
    std::size_t split = 0;
    for (const Line& line : sample) {
      const std::size_t filled = Measure(line.text, separator).filled;
      cells += filled;
      split += filled > 2 ? 1 : 0;
    }
    if (separator == '\t' && 2 * split >= sample.size()) break;
    if (cells > most) best = separator;
    most = std::max(most, cells);
  }
  return best;
}

// Enrichr's libraries write "TP53,1.0".
void DropMemberWeight(std::string& gene) {
  const std::size_t comma = gene.rfind(',');
  if (comma != std::string::npos && gene.find('.', comma) != std::string::npos &&
      IsNumber(gene.substr(comma + 1))) {
    gene.resize(comma);
  }
}

// Whether most of the descriptions are genes of the sets.
bool DescribedByGenes(std::span<const std::string> descriptions, std::span<const GeneSet> sets) {
  std::unordered_set<std::string_view> others(descriptions.begin(), descriptions.end());
  const std::size_t distinct = others.size();
  if (distinct < 2) return false;
  for (const GeneSet& set : sets) {
    for (const std::string& gene : set.genes) others.erase(gene);
  }
  return 2 * others.size() < distinct;
}

}  // namespace

GeneSetFile ReadGeneSets(const std::filesystem::path& path) {
  const TextFile file(path);
  const char separator = SeparatorOfSets(file.lines());
  GeneSetFile result{.notes = file.notes()};
  std::unordered_map<std::string, std::size_t> line_of_name;
  std::vector<std::string> descriptions;
  std::vector<std::string> empty;
  for (const Line& line : file.lines()) {
    std::vector<std::string> cells = SplitCells(line.text, separator);
    if (cells.empty()) continue;
    if (cells.size() < 3) {
      empty.push_back(Quoted(cells[0]));
      continue;
    }
    GeneSet& set = result.sets.emplace_back(GeneSet{std::move(cells[0])});
    descriptions.push_back(std::move(cells[1]));
    for (std::string& gene : std::span(cells).subspan(2)) {
      DropMemberWeight(gene);
      if (!gene.empty()) set.genes.push_back(std::move(gene));
    }
    try {
      CheckName(set.name, "gene set's name");
      CheckGeneNames(set.genes);
    } catch (const Error& error) {
      file.Fail(line, {}, error.what());
    }
    if (const auto [first, is_new] = line_of_name.emplace(set.name, line.number); !is_new) {
      file.Fail(line, {},
                fmt::format("the set {} is also on line {}; give each set one line and a name of "
                            "its own",
                            Quoted(set.name), first->second));
    }
  }
  if (result.sets.empty()) {
    throw Error(fmt::format(
        "{} holds no gene set; each line needs a name, a description and genes, with tabs between",
        file.name()));
  }
  if (!empty.empty()) {
    result.notes.push_back(fmt::format("{}: skipped {} with no genes: {}", file.name(),
                                       Count(empty.size(), "line"), Sample(empty)));
  }
  if (DescribedByGenes(descriptions, result.sets)) {
    result.notes.push_back(
        fmt::format("{}: the second column is read as descriptions, though it holds genes ({}); if "
                    "they belong to the sets, insert an empty column before them",
                    file.name(), Sample(descriptions)));
  }
  return result;
}

}  // namespace silenced
