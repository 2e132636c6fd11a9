#include "clients/formats/text_frame.h"

#include <fmt/format.h>

#include <algorithm>

#include "clients/formats/cells.h"
#include "clients/formats/names.h"
#include "clients/formats/numbers.h"
#include "core/data/parallel.h"
#include "core/data/text.h"

namespace silenced {
namespace {

constexpr std::size_t kSurveyedCells = 500;

// What the start of a line holds after its first cell.
struct Content {
  std::string first;
  std::size_t texts = 0;
  std::size_t numbers = 0;
  std::size_t integers = 0;
};

Content Survey(const Line& line, char separator) {
  CellCursor cursor(line.text, separator);
  Content content{cursor.NextText()};
  for (std::size_t i = 0; i < kSurveyedCells && !cursor.done(); ++i) {
    const std::string_view cell = cursor.Next();
    content.texts += IsText(cell) ? 1 : 0;
    content.numbers += IsNumber(cell) ? 1 : 0;
    content.integers += IsInteger(cell) ? 1 : 0;
  }
  return content;
}

// Whether the first of `lines` stands above the table. A line as wide as the table never does
// unless a gap and a header follow, or else a row with stray text would replace the true header.
bool IsTitle(std::span<const Line> lines, char separator, Width usual) {
  if (lines.size() < 2) return false;
  const std::size_t filled = Measure(lines[0].text, separator).filled;
  if (filled + 1 < usual.filled) return true;
  const Content next = Survey(lines[1], separator);
  if (lines.size() < 3 || next.texts == 0 || next.numbers > 0) return false;
  return filled != Measure(lines[1].text, separator).filled ||
         (lines[1].number > lines[0].number + 1 && HeadsNames(Classify(next.first)));
}

bool IsHeader(std::span<const Line> lines, char separator, Width usual) {
  const Content content = Survey(lines[0], separator);
  if (content.texts > content.numbers || HeadsNames(Classify(content.first))) return true;
  if (Measure(lines[0].text, separator).cells + 1 == usual.cells) return true;
  if (lines.size() < 2 || usual.filled < 3) return false;
  // Numeric names stand out as whole numbers above fractions.
  const Content next = Survey(lines[1], separator);
  return content.integers == content.numbers && 2 * next.integers < next.numbers;
}

void FindHeader(const TextFile& file, TextFrame& frame) {
  const char separator = frame.separator;
  std::span<const Line> lines = file.lines();
  const Width usual = UsualWidth(lines, separator);
  while (IsTitle(lines, separator, usual)) lines = lines.subspan(1);
  if (IsHeader(lines, separator, usual)) {
    frame.header_line = lines[0];
    frame.rows = lines.subspan(1);
  } else {
    frame.header_line = FindCommentedHeader(file, lines[0], separator);
    frame.rows = lines;
  }
  const std::size_t titles = file.lines().size() - lines.size();
  if (titles > 0) {
    const Line& title = file.lines()[titles - 1];
    if (!frame.header_line && usual.filled > 2) {
      file.Fail(title, {},
                fmt::format("the header has {} but the rows have {}; name every column",
                            Count(Measure(title.text, separator).filled, "cell"), usual.filled));
    }
    frame.notes.push_back(fmt::format("skipped {} above the table: {}", Count(titles, "line"),
                                      Quoted(file.lines()[0].text)));
  }
}

void NameColumns(const TextFile& file, TextFrame& frame, Width usual) {
  if (!frame.header_line) {
    if (usual.filled > 2) {
      file.Fail(frame.rows[0], {},
                "this line holds values, not a header; add a first line that names the columns, "
                "starting with 'gene' or 'sample' if the rows have names");
    }
    frame.header.resize(2);
    return;
  }
  frame.header = SplitCells(frame.header_line->text, frame.separator);
  if (frame.header.empty() || frame.header.size() + 1 != usual.filled) return;
  // Otherwise it is the rows that are too long.
  const std::string label = CellCursor(frame.rows[0].text, frame.separator).NextText();
  frame.short_header = (IsText(label) || IsInteger(label)) &&
                       (frame.separator == ' ' || !frame.header[0].empty()) &&
                       !HeadsNames(Classify(frame.header[0]));
  if (frame.short_header) frame.header.insert(frame.header.begin(), "");
}

[[noreturn]] void RefuseRaggedRow(const TextFile& file, const TextFrame& frame, const Line& line) {
  const std::size_t columns = frame.header.size();
  const Width width = Measure(line.text, frame.separator);
  const std::string first = CellCursor(line.text, frame.separator).NextText();
  const bool is_long = width.filled > columns;
  file.Fail(
      line, {},
      fmt::format("the row that starts with {} has {} but the table has {}; {}", Quoted(first),
                  Count(width.cells < columns ? width.cells : width.filled, "cell"),
                  Count(columns, "column"),
                  is_long ? "name every column, and remove extra cells and any separator "
                            "inside a name or number"
                          : "complete it, with NA for missing values, or remove it"));
}

void CheckRowLengths(const TextFile& file, const TextFrame& frame, Width usual) {
  const std::size_t columns = frame.header.size();
  // Where rows end in spare separators, a row that lacks a cell still has `columns` of them.
  const std::size_t least_cells = std::max(columns, usual.cells);
  ParallelFor(frame.rows.size(), file.work(), [&](std::size_t row) {
    const Line& line = frame.rows[row];
    const Width width = Measure(line.text, frame.separator);
    if (width.filled > columns || (width.filled < columns && width.cells < least_cells)) {
      RefuseRaggedRow(file, frame, line);
    }
  });
}

// A row whose name starts with '#' may be meant as data or as a comment.
void CheckComments(const TextFile& file, const TextFrame& frame) {
  for (const Line& line : file.comments()) {
    if (frame.header_line && line.number <= frame.header_line->number) continue;
    const Content content = Survey(line, frame.separator);
    if (content.texts == 0 && content.numbers > 0 &&
        Measure(line.text, frame.separator).filled == frame.header.size()) {
      file.Fail(line, {},
                fmt::format("{} starts a comment, but a row of values follows it; delete the line, "
                            "or put the name in double quotes to keep the row",
                            Quoted(content.first)));
    }
  }
}

}  // namespace

std::optional<Line> FindCommentedHeader(const TextFile& file, const Line& first, char separator) {
  for (Line line : file.comments()) {
    if (line.number + 1 != first.number) continue;
    line.text.remove_prefix(std::min(line.text.find_first_not_of("# "), line.text.size()));
    const Width width = Measure(first.text, separator);
    const std::size_t headings = Measure(line.text, separator).filled;
    if (width.filled <= headings && headings <= width.cells) return line;
  }
  return std::nullopt;
}

TextFrame FindFrame(const TextFile& file) {
  TextFrame frame{.separator = DetectSeparator(file.lines())};
  FindHeader(file, frame);
  if (frame.rows.empty()) {
    file.Fail(file.lines().back(), {},
              "there is a header but no row of values; check that the file is fully written");
  }
  const Width usual = UsualWidth(frame.rows, frame.separator);
  NameColumns(file, frame, usual);
  if (frame.header.size() < 2 || (!frame.header_line && usual.cells < 2)) {
    file.Fail(frame.rows[0], {},
              "there is only one column; a table needs names and values, separated by tabs, "
              "commas, semicolons or spaces");
  }
  CheckRowLengths(file, frame, usual);
  CheckComments(file, frame);
  return frame;
}

TextFrame FrameRows(const TextFile& file, char separator, std::optional<Line> header,
                    std::span<const Line> rows) {
  TextFrame frame{.separator = separator, .header_line = header, .rows = rows};
  const Width usual = UsualWidth(rows, separator);
  frame.header =
      header ? SplitCells(header->text, separator) : std::vector<std::string>(usual.filled);
  CheckRowLengths(file, frame, usual);
  CheckComments(file, frame);
  return frame;
}

void TextFrame::State(std::string_view name, std::size_t first_value) {
  format = name;
  names_experiments = header_line.has_value();
  for (std::size_t c = first_value; c < header.size(); ++c) value_columns.push_back(c);
}

void TextFrame::StateMeasure(std::string_view name, std::size_t column) {
  format = name;
  names_experiments = false;
  value_columns = {column};
}

void DoubtCompleteness(const TextFile& file, std::string_view evidence, TextFrame& frame) {
  file.RefuseOpenEnd(evidence);
  frame.notes.push_back(
      fmt::format("warning: {}; it is cut short, unless rows were removed on purpose", evidence));
}

}  // namespace silenced
