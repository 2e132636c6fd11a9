// GEO series matrix: lines of metadata that start with '!', then a table between two markers.
#include <algorithm>

#include "clients/formats/cells.h"
#include "clients/formats/tool_tables.h"

namespace silenced {
namespace {

constexpr std::string_view kTableBegin = "!series_matrix_table_begin";
constexpr std::string_view kTableEnd = "!series_matrix_table_end";

auto StartsWith(std::string_view key) {
  return [key](const Line& line) {
    const std::size_t start = std::min(line.text.find_first_not_of("\" "), line.text.size());
    return line.text.substr(start).starts_with(key);
  };
}

}  // namespace

std::optional<TextFrame> FrameSeriesMatrix(const TextFile& file) {
  const std::span<const Line> lines = file.lines();
  const auto begin = std::find_if(lines.begin(), lines.end(), StartsWith(kTableBegin));
  if (begin == lines.end() && !StartsWith("!Series_")(lines[0])) return std::nullopt;
  const auto end = std::find_if(begin, lines.end(), StartsWith(kTableEnd));
  if (end == lines.end()) {
    file.Fail(lines.back(), {},
              "the series matrix ends with no " + std::string(kTableEnd) +
                  ", so it is cut short; download it again");
  }
  if (const auto next = std::find_if(end, lines.end(), StartsWith(kTableBegin));
      next != lines.end()) {
    file.Fail(*next, {}, "a second series matrix starts here; give each its own file");
  }
  const std::span<const Line> table(begin + 1, end);
  if (table.size() < 2) {
    file.Fail(*end, {},
              "the series matrix holds no values, as is usual for sequencing; use the counts among "
              "the series' supplementary files");
  }
  TextFrame frame = FrameRows(file, DetectSeparator(table), table[0], table.subspan(1));
  frame.State("GEO series matrix", 1);
  return frame;
}

}  // namespace silenced
