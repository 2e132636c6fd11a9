#include "clients/formats/edge_columns.h"

#include <fmt/core.h>

#include <algorithm>

#include "clients/formats/cells.h"
#include "clients/formats/names.h"
#include "clients/formats/numbers.h"
#include "core/data/error.h"
#include "core/data/text.h"

namespace silenced {
namespace {

using EdgeCells = std::vector<std::string>;

constexpr std::size_t kMostEdgeTitles = 20;

std::optional<std::size_t> FindEdgeHeading(const EdgeCells& header,
                                           std::initializer_list<std::string_view> words) {
  for (const std::string_view word : words) {
    for (std::size_t i = 0; i < header.size(); ++i) {
      if (Simplified(header[i]) == word) return i;
    }
  }
  return std::nullopt;
}

std::optional<std::size_t> RegulatorHeading(const EdgeCells& header) {
  return FindEdgeHeading(
      header, {"regulator", "regulators", "tf", "regulatorygene", "transcriptionfactor", "tfname",
               "regulatorname", "sourcegenesymbol", "source", "from", "gene1", "genea", "node1",
               "protein1", "parent", "cause"});
}

std::optional<std::size_t> TargetHeading(const EdgeCells& header) {
  return FindEdgeHeading(
      header, {"targetgenesymbol", "target", "targets", "targetgene", "targetname", "regulatedgene",
               "to", "gene2", "geneb", "node2", "protein2", "child", "effect", "gene"});
}

bool NamesBothEnds(const EdgeCells& cells) {
  return RegulatorHeading(cells) && TargetHeading(cells);
}

// Whether a larger number under this heading is no better edge, and a 0 no false one.
bool HeadsNoScore(const std::string& heading) {
  return IsOneOf(Simplified(heading), {"", "rank", "id", "index", "p", "pval", "pvalue", "padj",
                                       "qvalue", "fdr", "sign", "mode", "mor", "direction"});
}

// The cells of each column in a spread of the rows.
std::vector<EdgeCells> SampleEdgeColumns(const EdgeColumns& columns) {
  std::vector<EdgeCells> sample(columns.count);
  for (const Line& line : Spread(columns.rows)) {
    CellCursor cursor(line.text, columns.separator);
    for (EdgeCells& column : sample) column.emplace_back(cursor.Next());
  }
  return sample;
}

bool HoldsNumbers(const EdgeCells& cells) {
  return std::count_if(cells.begin(), cells.end(), IsNumber) >
         std::count_if(cells.begin(), cells.end(), IsText);
}

// The middle column of Cytoscape's SIF.
bool HoldsInteractions(const EdgeCells& cells) {
  return std::all_of(cells.begin(), cells.end(), [](const std::string& cell) {
    return IsOneOf(cell, {"activates", "represses", "inhibits", "regulates", "interacts", "pp",
                          "pd", "ac", "re", "du", "->"});
  });
}

// Whether a cell of the first row is also a gene of the next rows, and so no heading.
bool RecursBelow(const std::string& cell, const EdgeColumns& columns) {
  constexpr std::size_t kRowsSearched = 1000;
  const auto below = columns.rows.subspan(1, std::min(columns.rows.size() - 1, kRowsSearched));
  return !cell.empty() && std::any_of(below.begin(), below.end(), [&](const Line& line) {
    CellCursor cursor(line.text, columns.separator);
    return cursor.Next() == cell || cursor.Next() == cell;
  });
}

// Takes titles and the header off the rows. Returns the header, if there is one.
EdgeCells TakeEdgeHeader(const TextFile& file, EdgeColumns& columns) {
  std::span<const Line>& rows = columns.rows;
  const auto cells = [&](std::size_t row) { return SplitCells(rows[row].text, columns.separator); };
  const auto skip_titles = [&](std::size_t count) {
    if (count == 0) return;
    columns.notes.push_back(fmt::format("{}: skipped {} above the edges, from {}", file.name(),
                                        Count(count, "line"), Quoted(rows[0].text)));
    rows = rows.subspan(count);
  };
  const auto take_header = [&] {
    EdgeCells header = cells(0);
    rows = rows.subspan(1);
    return header;
  };
  const std::size_t top = std::min(rows.size(), kMostEdgeTitles);
  for (std::size_t row = 0; row < top; ++row) {
    const EdgeCells line = cells(row);
    // Genes may be called gene1 and gene2 too, but then no score stands beside them.
    if (!NamesBothEnds(line) || std::any_of(line.begin(), line.end(), IsNumber)) continue;
    if (row + 1 < rows.size() && Stem(line[0]) == "gene" && Stem(cells(row + 1)[0]) == "gene" &&
        line.size() == 2) {
      break;
    }
    skip_titles(row);
    return take_header();
  }
  std::size_t titles = 0;
  while (titles < top && cells(titles).size() < 2) ++titles;
  if (titles == top) {
    file.Fail(rows[0], {}, "this is no edge list; give a regulator and a target on each line");
  }
  skip_titles(titles);
  if (rows.size() > 1) {
    const EdgeCells first = cells(0);
    const EdgeCells second = cells(1);
    if (first.size() > 2 && std::none_of(first.begin(), first.end(), IsNumber) &&
        second.size() > 2 && IsNumber(second.back()) && IsText(first.back()) &&
        !RecursBelow(first[0], columns) && !RecursBelow(first[1], columns)) {
      return take_header();
    }
  }
  for (const Line& comment : file.comments()) {
    if (comment.number > rows[0].number) break;
    EdgeCells line = SplitCells(comment.text, columns.separator);
    if (NamesBothEnds(line) && line.size() == cells(0).size()) return line;
  }
  return {};
}

void ChooseByHeadings(const TextFile& file, const EdgeCells& header,
                      std::span<const EdgeCells> sample, bool labels, EdgeColumns& columns) {
  const auto regulator = RegulatorHeading(header);
  const auto target = TargetHeading(header);
  if (regulator && target) {
    columns.regulator = *regulator;
    columns.target = *target;
  } else {
    columns.regulator = header[0].empty() ? 1 : 0;
    columns.target = columns.regulator + 1;
    columns.notes.push_back(fmt::format("{}: took {} for the regulators and {} for the targets",
                                        file.name(), Quoted(header[columns.regulator]),
                                        Quoted(header[columns.target])));
  }
  columns.weight = FindEdgeHeading(header, {"weight"});
  if (labels) {
    columns.value = FindEdgeHeading(header, {"label", "gold", "truth", "true", "edge", "class"});
    if (columns.value) return;
    if (columns.weight && FindEdgeHeading(header, {"score"})) {
      columns.notes.push_back(fmt::format(
          "warning: {} has scores and weights, as an inferred network has; check that it is the "
          "gold standard",
          file.name()));
    }
  }
  columns.value = FindEdgeHeading(header, {"score", "importance", "edgeweight", "weight", "mi"});
  for (std::size_t i = 0; i < header.size() && !columns.value; ++i) {
    if (i == columns.regulator || i == columns.target || HeadsNoScore(header[i]) ||
        !HoldsNumbers(sample[i])) {
      continue;
    }
    columns.value = i;
    columns.notes.push_back(fmt::format("{}: took {} for the {}", file.name(), Quoted(header[i]),
                                        labels ? "labels" : "scores"));
  }
}

void ChooseByPosition(std::span<const EdgeCells> sample, bool labels, EdgeColumns& columns) {
  if (sample.size() < 3) return;
  if (sample.size() == 3 && HoldsInteractions(sample[1])) {
    columns.target = 2;
  } else if (labels || HoldsNumbers(sample[2])) {
    columns.value = 2;
    if (!labels && sample.size() == 4 && HoldsNumbers(sample[3])) columns.weight = 3;
  } else if (sample.size() > 3 && HoldsNumbers(sample[3])) {
    columns.value = 3;
  }
}

}  // namespace

EdgeColumns FindEdgeColumns(const TextFile& file, bool labels) {
  const std::string_view start = file.lines()[0].text;
  if (start.starts_with("<?xml") || start == "[" || start.starts_with("[{")) {
    throw Error(fmt::format("{} is XML or JSON; give the edges as TSV or CSV", file.name()));
  }
  EdgeColumns columns{.separator = DetectSeparator(file.lines()), .rows = file.lines()};
  EdgeCells header = TakeEdgeHeader(file, columns);
  if (columns.rows.empty()) {
    throw Error(fmt::format("{} has a header but no edges; check what wrote it", file.name()));
  }
  const Width usual = UsualWidth(columns.rows, columns.separator);
  // R leaves its row numbers without a heading.
  if (!header.empty() && usual.filled == header.size() + 1 &&
      IsInteger(CellCursor(columns.rows[0].text, columns.separator).Next())) {
    header.emplace(header.begin());
  }
  columns.count = header.empty() ? std::max<std::size_t>(usual.filled, 2) : header.size();
  const std::vector<EdgeCells> sample = SampleEdgeColumns(columns);
  if (header.empty()) {
    ChooseByPosition(sample, labels, columns);
  } else {
    ChooseByHeadings(file, header, sample, labels, columns);
  }
  if (columns.value) {
    for (const std::string& cell : sample[*columns.value]) {
      if (!ParseNumber(cell, '.') && IsNumber(cell) && !MayGroupThousands(cell, ',')) {
        columns.decimal_mark = ',';
      }
    }
  }
  return columns;
}

}  // namespace silenced
