#include "clients/formats/sample_sheet.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <span>
#include <utility>

#include "clients/formats/cells.h"
#include "clients/formats/names.h"
#include "clients/formats/numbers.h"
#include "core/data/error.h"
#include "core/data/text.h"

namespace silenced {
namespace {

constexpr std::size_t kMostTitleLines = 50;

bool IsReserved(std::string_view heading) {
  const std::string word = Simplified(heading);
  return word == "id" || word == "batch" || word == "knockout" || word == "knockdown" ||
         word == "overexpression";
}

struct SheetHeader {
  Line line;
  char separator = '\t';
};

// The header shows the separator better than the rows, whose cells may hold any of them.
SheetHeader FindSheetHeader(const TextFile& file) {
  for (const std::span<const Line> lines : {file.lines(), file.comments()}) {
    std::optional<SheetHeader> best;
    std::ptrdiff_t most_reserved = 0;
    for (const Line& line : lines.first(std::min(lines.size(), kMostTitleLines))) {
      for (const char separator : {'\t', ';', ','}) {
        const std::vector<std::string> cells = SplitCells(line.text, separator);
        const auto reserved = std::count_if(cells.begin(), cells.end(), IsReserved);
        if (reserved <= most_reserved) continue;
        best = {line, separator};
        most_reserved = reserved;
      }
    }
    if (best) return *best;
  }
  const char separator = DetectSeparator(file.lines());
  const std::size_t usual = UsualWidth(file.lines(), separator).filled;
  return {*std::find_if(file.lines().begin(), file.lines().end(),
                        [&](const Line& line) {
                          const std::size_t filled = Measure(line.text, separator).filled;
                          return filled == usual || (filled > usual && separator != ' ');
                        }),
          separator};
}

// A heading for each column: reserved ones simplified, and empty for a column to pass over.
std::vector<std::string> NameSheetColumns(const TextFile& file, const SheetHeader& header,
                                          std::span<const Line> rows) {
  std::vector<std::string> headings = SplitCells(header.line.text, header.separator);
  if (headings.empty()) file.Fail(header.line, {}, "the header is blank; name the columns");
  std::set<std::string> seen;
  for (std::size_t column = 0; column < headings.size(); ++column) {
    std::string& heading = headings[column];
    if (IsReserved(heading)) heading = Simplified(heading);
    if (!heading.empty() && !seen.insert(heading).second) {
      file.Fail(header.line, column,
                fmt::format("the column {} stands twice; rename or remove one", Quoted(heading)));
    }
  }
  // R and pandas write row names, or row numbers, under no heading.
  const std::string first = CellCursor(rows[0].text, header.separator).NextText();
  const bool numbered = first == "0" || first == "1";
  const bool all_longer = std::all_of(rows.begin(), rows.end(), [&](const Line& row) {
    return Measure(row.text, header.separator).filled == headings.size() + 1;
  });
  if (all_longer && (numbered || !seen.contains("id"))) headings.insert(headings.begin(), "");
  if (headings[0].empty() && !first.empty() && !numbered && !seen.contains("id"))
    headings[0] = "id";
  return headings;
}

std::vector<std::string> SplitGenes(const std::string& cell) {
  std::vector<std::string> genes = SplitCells(cell, ';');
  std::erase(genes, "");
  CheckGeneNames(genes);
  return genes;
}

std::string CellOf(const Labels& labels, const std::string& heading) {
  for (const PerturbationKind& kind : kPerturbationKinds) {
    if (heading == kind.name) return fmt::format("{}", fmt::join(labels.*kind.genes, ";"));
  }
  if (heading == "batch") return labels.batch;
  const auto tag = labels.tags.find(heading);
  return tag == labels.tags.end() ? "" : tag->second;
}

}  // namespace

void SetLabel(Labels& labels, const std::string& heading, std::string cell) {
  const bool reserved = IsReserved(heading);
  const std::string column = reserved ? Simplified(heading) : heading;
  if (reserved && IsMissing(cell)) cell.clear();
  for (const PerturbationKind& kind : kPerturbationKinds) {
    if (column != kind.name) continue;
    labels.*kind.genes = SplitGenes(cell);
    return;
  }
  if (column == "id") throw Error("an ID is no label; send the experiment under its new ID");
  if (column == "batch") {
    if (!cell.empty()) CheckText(cell, "batch name");
    labels.batch = std::move(cell);
  } else if (cell.empty()) {
    labels.tags.erase(column);
  } else {
    // A spreadsheet's cell may hold several lines.
    std::erase(cell, '\r');
    std::replace(cell.begin(), cell.end(), '\n', ' ');
    CheckText(column, "heading of this column");
    CheckText(cell, "tag");
    labels.tags[column] = std::move(cell);
  }
}

SampleSheet::SampleSheet(const std::filesystem::path& path) {
  const TextFile file(path);
  name_ = file.name();
  const SheetHeader header = FindSheetHeader(file);
  std::span<const Line> lines = file.lines();
  while (!lines.empty() && lines[0].number <= header.line.number) lines = lines.subspan(1);
  if (lines.empty()) file.Fail(header.line, {}, "no rows follow the header; add one an experiment");
  const std::vector<std::string> headings = NameSheetColumns(file, header, lines);
  headings_ = headings;
  has_ids_ = std::find(headings.begin(), headings.end(), "id") != headings.end();

  for (const Line& line : lines) {
    // Editors strip trailing separators, so a row may stop early, though not before its batch.
    const Width width = Measure(line.text, header.separator);
    const auto absent = std::span(headings).subspan(std::min(width.cells, headings.size()));
    if (width.filled > headings.size() || std::count(absent.begin(), absent.end(), "batch") > 0) {
      file.Fail(line, {},
                fmt::format("the row has {} but the header has {}; give it one cell a column, and "
                            "put double quotes around a cell that holds the separator",
                            Count(width.filled, "cell"), headings.size()));
    }
    Row& row = rows_.emplace_back(Row{.line = line.number});
    CellCursor cursor(line.text, header.separator);
    for (std::size_t column = 0; column < headings.size(); ++column) {
      std::string cell = cursor.NextText();
      try {
        if (headings[column] == "id") {
          CheckText(cell, "ID");
          row.id = std::move(cell);
        } else if (column > 0 || !headings[column].empty()) {
          SetLabel(row.labels, headings[column], std::move(cell));
        }
      } catch (const Error& error) {
        file.Fail(line, column, error.what());
      }
    }
    if (!has_ids_) continue;
    const auto [first, added] = row_of_id_.emplace(row.id, rows_.size() - 1);
    if (!added) {
      file.Fail(line, {},
                fmt::format("the ID {} also stands on line {}; give each experiment one row",
                            Quoted(row.id), rows_[first->second].line));
    }
  }

  std::span<const Line> comments = file.comments();
  for (std::size_t line = header.line.number + 1; line <= file.last_line(); ++line) {
    while (!comments.empty() && comments[0].number < line) comments = comments.subspan(1);
    if (comments.empty() || comments[0].number != line) body_lines_.push_back(line);
  }
}

std::vector<std::string> SampleSheet::Ids() const {
  if (!has_ids_) throw Error(name_ + " has no column 'id'; head the experiments' names with 'id'");
  std::vector<std::string> ids;
  ids.reserve(rows_.size());
  for (const Row& row : rows_) ids.push_back(row.id);
  return ids;
}

void SampleSheet::Amend(const std::string& id, Labels& labels) const {
  const Labels& given = rows_[row_of_id_.at(id)].labels;
  for (const std::string& heading : headings_) {
    if (heading != "id") SetLabel(labels, heading, CellOf(given, heading));
  }
}

void SampleSheet::Expect(const Reader& table) {
  const TableInfo& info = table.info();
  if (!info.named) {
    unnamed_ += info.experiments;
    return;
  }
  if (!has_ids_) {
    throw Error(fmt::format(
        "{} has no column 'id', but {} names its experiments; head their names with 'id'", name_,
        table.Locate({}, {})));
  }
  std::vector<std::string> absent;
  for (const std::string& id : info.ids) {
    const auto found = row_of_id_.find(id);
    if (found == row_of_id_.end()) {
      absent.push_back(Quoted(id));
    } else {
      rows_[found->second].claimed = true;
    }
  }
  if (absent.empty()) return;
  throw Error(
      fmt::format("{} has no row for {} of {}: {}; add them, spelled as in the table (the "
                  "sheet starts with {})",
                  name_, Count(absent.size(), "experiment"), table.Locate({}, {}), Sample(absent),
                  Quoted(rows_[0].id)));
}

// With no ID, the row of an experiment that has no labels is blank.
void SampleSheet::RestoreBlankRows() {
  if (has_ids_ || rows_.size() >= unnamed_ || body_lines_.size() != unnamed_) return;
  std::vector<Row> all;
  auto filled = rows_.begin();
  for (const std::size_t line : body_lines_) {
    const bool blank = filled == rows_.end() || filled->line != line;
    all.push_back(blank ? Row{.line = line} : std::move(*filled++));
  }
  rows_ = std::move(all);
}

std::optional<std::string> SampleSheet::Settle() {
  RestoreBlankRows();
  std::vector<std::string> unclaimed;
  for (const Row& row : rows_) {
    if (!row.claimed) unclaimed.push_back(Quoted(row.id));
  }
  if (unclaimed.size() == unnamed_) return std::nullopt;
  if (unnamed_ > 0) {
    throw Error(fmt::format(
        "{} has {} for {}; they line up by position, so give it one row for each, in order", name_,
        Count(unclaimed.size(), "row"), Count(unnamed_, "unnamed experiment")));
  }
  return fmt::format("{}: no experiment matches {}: {}", name_, Count(unclaimed.size(), "row"),
                     Sample(unclaimed));
}

void SampleSheet::Label(Experiment& experiment) {
  while (next_unclaimed_ < rows_.size() && rows_[next_unclaimed_].claimed) ++next_unclaimed_;
  const auto found = row_of_id_.find(experiment.id);
  const bool named = found != row_of_id_.end();
  if (!named && (!experiment.id.empty() || next_unclaimed_ == rows_.size())) {
    throw Error(fmt::format("a table changed after it was matched with {}; try again", name_));
  }
  const Row& row = rows_[named ? found->second : next_unclaimed_++];
  experiment.id = row.id;
  experiment.labels = row.labels;
}

}  // namespace silenced
