// htseq-count: a gene, any attributes, then a count for each sample. The summary rows at the end
// leave the attributes empty, which shows where the counts start. A header is optional.
#include <algorithm>

#include "clients/formats/cells.h"
#include "clients/formats/names.h"
#include "clients/formats/numbers.h"
#include "clients/formats/tool_tables.h"

namespace silenced {
namespace {

constexpr std::size_t kSummaryRows = 5;

// Attributes are text too, and a count may be damaged, so one cell of text makes no header.
bool StandsAboveCounts(const Line& line, char separator, std::size_t first_value,
                       std::size_t width) {
  const std::vector<std::string> cells = SplitCells(line.text, separator);
  if (cells.size() < 2 || Measure(line.text, separator).cells < width) return true;
  const auto values = std::span(cells).subspan(std::min(first_value, cells.size()));
  return HeadsNames(Classify(cells[0])) ||
         std::count_if(values.begin(), values.end(), IsText) > 1 ||
         (Stem(cells[0]).empty() && Simplified(cells[0]).find("gene") != std::string::npos);
}

}  // namespace

std::optional<TextFrame> FrameHtseqCounts(const TextFile& file) {
  std::span<const Line> lines = file.lines();
  const std::span<const Line> tail = lines.last(std::min(lines.size(), kSummaryRows + 1));
  const auto summary = std::find_if(tail.begin(), tail.end(), [](const Line& line) {
    return line.text.substr(0, 16).find("no_feature") != std::string_view::npos;
  });
  if (summary == tail.end()) return std::nullopt;
  const char separator = DetectSeparator(lines);
  const std::vector<std::string> cells = SplitCells(summary->text, separator);
  if (cells.size() < 2 || Simplified(cells[0]) != "nofeature") return std::nullopt;
  const std::size_t first_value =
      std::find_if(cells.begin() + 1, cells.end() - 1, IsNumber) - cells.begin();

  // Passes over titles. Above two columns, a single cell may be R's header.
  while (cells.size() > 2 && Measure(lines[0].text, separator).filled < 2) lines = lines.subspan(1);
  TextFrame frame = StandsAboveCounts(lines[0], separator, first_value, cells.size())
                        ? FindFrame(file)
                        : FrameRows(file, separator, std::nullopt, lines);
  frame.State("htseq-count", first_value);
  return frame;
}

}  // namespace silenced
