// GCT: a version line, a line of counts, a header, and in 1.3 rows of sample annotations.
#include <fmt/format.h>

#include <algorithm>

#include "clients/formats/cells.h"
#include "clients/formats/numbers.h"
#include "clients/formats/tool_tables.h"
#include "core/data/text.h"

namespace silenced {
namespace {

struct GctCounts {
  std::size_t genes = 0;
  std::size_t samples = 0;
  // Version 1.2 has just "Description".
  std::size_t annotation_columns = 1;
  std::size_t annotation_rows = 0;
};

// Spreadsheets quote and pad these lines, and writers differ in their separators.
std::vector<std::string> Words(const Line& line) {
  std::string text(line.text.substr(0, 200));
  std::replace_if(
      text.begin(), text.end(), [](char c) { return c == ',' || c == ';' || c == '"'; }, ' ');
  return SplitCells(text, ' ');
}

bool IsVersionLine(const Line& line) {
  const std::vector<std::string> words = Words(line);
  return words.size() == 1 && (words[0] == "#1.2" || words[0] == "#1.3");
}

GctCounts ReadCounts(const TextFile& file, const Line& line, bool annotated) {
  std::vector<std::size_t> numbers;
  const std::vector<std::string> words = Words(line);
  for (const std::string& word : words) {
    if (const auto number = ParseIndex(word)) numbers.push_back(*number);
  }
  if (numbers.size() != words.size() || numbers.size() != (annotated ? 4 : 2) || numbers[0] == 0 ||
      numbers[1] == 0) {
    file.Fail(line, {},
              fmt::format("GCT {} here, not {}; correct this line or the version above it",
                          annotated ? "1.3 counts genes, samples and both kinds of annotation"
                                    : "1.2 counts genes and samples",
                          Quoted(line.text)));
  }
  if (!annotated) return {numbers[0], numbers[1]};
  return {numbers[0], numbers[1], numbers[2], numbers[3]};
}

}  // namespace

std::optional<TextFrame> FrameGct(const TextFile& file) {
  std::span<const Line> lines = file.lines();
  const bool commented = !file.comments().empty() && file.comments()[0].number < lines[0].number;
  const Line& version = commented ? file.comments()[0] : lines[0];
  if (!IsVersionLine(version)) return std::nullopt;
  if (!commented) lines = lines.subspan(1);
  if (lines.size() < 3) {
    file.Fail(file.lines().back(), {}, "the GCT file ends before its values; copy it again");
  }
  const GctCounts counts = ReadCounts(file, lines[0], Words(version)[0] == "#1.3");
  const char separator = DetectSeparator(lines.subspan(1));
  const std::span<const Line> body = lines.subspan(2);
  const std::size_t skipped = std::min(counts.annotation_rows, body.size());
  const std::size_t headings = Measure(lines[1].text, separator).filled;
  const std::size_t first_value = std::min(counts.annotation_columns, headings - 1) + 1;
  if (body.size() - skipped != counts.genes || headings - first_value != counts.samples) {
    file.Fail(lines[0], {},
              fmt::format("it promises {} and {}, but the table has {} and {} and ends on line {}; "
                          "copy the file again, or correct this line",
                          Count(counts.genes, "gene"), Count(counts.samples, "sample"),
                          Count(body.size() - skipped, "gene"),
                          Count(headings - first_value, "sample"), lines.back().number));
  }
  TextFrame frame = FrameRows(file, separator, lines[1], body.subspan(skipped));
  frame.State("GCT", first_value);
  if (skipped > 0) {
    frame.notes.push_back(fmt::format("left out {} of sample annotations", Count(skipped, "row")));
  }
  return frame;
}

}  // namespace silenced
