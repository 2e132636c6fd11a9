#include "clients/formats/edge_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <utility>

#include "clients/formats/cells.h"
#include "clients/formats/edge_columns.h"
#include "clients/formats/names.h"
#include "clients/formats/numbers.h"
#include "core/data/error.h"
#include "core/data/parallel.h"
#include "core/data/text.h"

namespace silenced {
namespace {

// Numbers the distinct cells that it is shown. Open addressing, as it is asked twice a line.
class CellNumbers {
 public:
  // The cell's number, and whether it is new. The cell must outlive the object.
  std::pair<std::uint32_t, bool> Add(std::string_view cell) {
    if (4 * std::size_t{count_} > slots_.size()) Grow();
    Slot& slot = Find(cell);
    if (!slot.cell.empty()) return {slot.number, false};
    slot = {cell, count_++};
    return {slot.number, true};
  }

 private:
  struct Slot {
    std::string_view cell;
    std::uint32_t number = 0;
  };

  Slot& Find(std::string_view cell) {
    for (std::size_t at = std::hash<std::string_view>()(cell);; ++at) {
      Slot& slot = slots_[at & (slots_.size() - 1)];
      if (slot.cell.empty() || slot.cell == cell) return slot;
    }
  }

  void Grow() {
    for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(2 * slots_.size()))) {
      if (!slot.cell.empty()) Find(slot.cell) = slot;
    }
  }

  std::vector<Slot> slots_ = std::vector<Slot>(256);
  std::uint32_t count_ = 0;
};

// Parses a stretch of rows, numbering genes in its own way.
class EdgeRowParser {
 public:
  EdgeRowParser(const TextFile& file, const EdgeColumns& columns, bool labels)
      : file_(file), columns_(columns), labels_(labels) {}

  std::vector<std::string> TakeGenes() { return std::move(genes_); }

  Edge Parse(const Line& line) {
    Edge edge{.score = 1};
    CellCursor cursor(line.text, columns_.separator);
    for (std::size_t column = 0; column < columns_.count; ++column) {
      if (column == columns_.regulator) {
        edge.regulator = Gene(cursor, line, column);
      } else if (column == columns_.target) {
        edge.target = Gene(cursor, line, column);
      } else if (column == columns_.value) {
        edge.score = labels_ ? Label(cursor.Next()) : Number(cursor, line, column);
      } else if (column == columns_.weight && !labels_) {
        edge.weight = Number(cursor, line, column);
      } else {
        cursor.Next();
      }
    }
    while (!cursor.done()) {
      if (cursor.Next().empty()) continue;
      file_.Fail(line, {},
                 fmt::format("this row has more than the list's {}; check its separators",
                             Count(columns_.count, "column")));
    }
    if (labels_ || !columns_.weight || columns_.weight == columns_.value) edge.weight = edge.score;
    return edge;
  }

 private:
  static constexpr double kMissing = std::numeric_limits<double>::quiet_NaN();

  std::uint32_t Gene(CellCursor& cursor, const Line& line, std::size_t column) {
    CellCursor start = cursor;
    const std::string_view cell = cursor.Next();
    if (cell.empty()) file_.Fail(line, column, "a gene's name is missing; add it or drop the row");
    const auto [number, added] = numbers_.Add(cell);
    if (!added) return number;
    try {
      CheckGeneNames({&genes_.emplace_back(start.NextText()), 1});
    } catch (const Error& error) {
      file_.Fail(line, column, error.what());
    }
    return number;
  }

  double Number(CellCursor& cursor, const Line& line, std::size_t column) const {
    if (cursor.done()) file_.Fail(line, column, "the row ends early; check that the file is whole");
    const std::string_view cell = cursor.Next();
    const char mark = columns_.decimal_mark;
    if (const auto number = ParseNumber(cell, mark)) return *number;
    if (IsMissing(cell)) return kMissing;
    file_.Fail(line, column, fmt::format("{} {}", Quoted(cell), ExplainNotNumber(cell, mark)));
  }

  double Label(std::string_view cell) const {
    if (const auto number = ParseNumber(cell, columns_.decimal_mark)) return *number;
    if (cell != "-" && IsMissing(cell)) return kMissing;
    return IsOneOf(Simplified(cell), {"false", "no", "f", "n"}) ? 0 : 1;
  }

  const TextFile& file_;
  const EdgeColumns& columns_;
  bool labels_;
  CellNumbers numbers_;
  std::vector<std::string> genes_;
};

EdgeList ParseEdgeRows(const TextFile& file, const EdgeColumns& columns, bool labels) {
  const std::size_t rows = columns.rows.size();
  const std::size_t parts = std::min<std::size_t>(rows / 50'000 + 1, 32);
  EdgeList list{.edges = std::vector<Edge>(rows)};
  const auto stretch = [&](std::size_t part) {
    const std::size_t start = rows * part / parts;
    return std::span(list.edges).subspan(start, rows * (part + 1) / parts - start);
  };
  std::vector<std::vector<std::string>> genes(parts);
  ParallelFor(parts, file.work(), [&](std::size_t part) {
    EdgeRowParser parser(file, columns, labels);
    std::size_t row = rows * part / parts;
    for (Edge& edge : stretch(part)) edge = parser.Parse(columns.rows[row++]);
    genes[part] = parser.TakeGenes();
  });
  GeneNumbering numbering(list.genes);
  std::vector<std::vector<std::uint32_t>> numbers(parts);
  for (std::size_t part = 0; part < parts; ++part) numbers[part] = numbering.Add(genes[part]);
  ParallelFor(parts, rows, [&](std::size_t part) { Renumber(stretch(part), numbers[part]); });
  return list;
}

EdgeFile ReadEdgeFile(const std::filesystem::path& path, bool labels) {
  const TextFile file(path);
  const EdgeColumns columns = FindEdgeColumns(file, labels);
  EdgeFile result{ParseEdgeRows(file, columns, labels), file.name(), columns.value.has_value(),
                  file.notes()};
  result.notes.insert(result.notes.end(), columns.notes.begin(), columns.notes.end());
  return result;
}

}  // namespace

EdgeFile ReadEdges(const std::filesystem::path& path) {
  EdgeFile file = ReadEdgeFile(path, false);
  if (file.has_scores) return file;
  double rank = 0;
  for (Edge& edge : file.list.edges) edge.score = edge.weight = 1 / ++rank;
  return file;
}

EdgeFile ReadGoldStandard(const std::filesystem::path& path) {
  EdgeFile file = ReadEdgeFile(path, true);
  std::vector<Edge>& rows = file.list.edges;
  const auto any = [&](auto test) { return std::any_of(rows.begin(), rows.end(), test); };
  if (any([](const Edge& row) { return row.score < 0; })) {
    file.notes.push_back(
        fmt::format("{}: a label below 0 is a true, repressing edge; only 0 is false", file.name));
  }
  if (any([](const Edge& row) { return row.score == 0; })) {
    if (const auto count = std::erase_if(rows, [](const Edge& r) { return std::isnan(r.score); })) {
      file.notes.push_back(
          fmt::format("{}: left out {} with no label", file.name, Count(count, "row")));
    }
  }
  for (Edge& row : rows) row.score = row.score == 0 ? 0 : 1;
  return file;
}

}  // namespace silenced
