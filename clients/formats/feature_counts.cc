// featureCounts: its command line as a comment, six fixed columns, any extra attributes, and then
// a column for each alignment file.
#include <algorithm>
#include <array>

#include "clients/formats/cells.h"
#include "clients/formats/names.h"
#include "clients/formats/numbers.h"
#include "clients/formats/path_names.h"
#include "clients/formats/tool_tables.h"

namespace silenced {
namespace {

constexpr std::array kFixedHeadings = {"geneid", "chr", "start", "end", "strand", "length"};

// The attributes that the command line asked for. They may be numbers, as Entrez IDs are.
std::vector<std::string> ExtraAttributes(std::string_view command) {
  const std::vector<std::string> words = SplitCells(command, ' ');
  const auto option = std::find(words.begin(), words.end(), "--extraAttributes");
  if (words.end() - option < 2) return {};
  return SplitCells(option[1], ',');
}

bool HoldsNoCounts(const TextFrame& frame, std::size_t column) {
  const std::vector<Line> rows = Spread(frame.rows);
  return std::none_of(rows.begin(), rows.end(), [&](const Line& row) {
    CellCursor cursor(row.text, frame.separator);
    cursor.Skip(column);
    return IsNumber(cursor.Next());
  });
}

}  // namespace

void RecogniseFeatureCounts(const TextFile& file, TextFrame& frame) {
  const std::vector<std::string>& header = frame.header;
  if (header[0] == "Status" && frame.rows[0].text.starts_with("Assigned")) {
    file.Fail(frame.rows[0], {},
              "this is featureCounts' summary, which has no genes; use the file beside it");
  }
  const auto same = [](const char* fixed, const std::string& heading) {
    return Simplified(heading) == fixed;
  };
  if (header.size() <= kFixedHeadings.size() ||
      !std::equal(kFixedHeadings.begin(), kFixedHeadings.end(), header.begin(), same)) {
    return;
  }
  const std::string_view command = file.comments().empty() ? "" : file.comments()[0].text;
  if (command.starts_with("# Program:featureCounts")) {
    file.RefuseOpenEnd("featureCounts ends every line");
  }
  const std::vector<std::string> extra = ExtraAttributes(command);
  std::size_t first = kFixedHeadings.size();
  while (
      first + 1 < header.size() && !IsAlignmentFile(header[first]) &&
      (std::count(extra.begin(), extra.end(), header[first]) > 0 || HoldsNoCounts(frame, first))) {
    ++first;
  }
  frame.State("featureCounts", first);
}

}  // namespace silenced
