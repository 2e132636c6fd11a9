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

// Attributes are text too, so only the first cell and the counts can tell.
bool HeadsCounts(const std::vector<std::string>& cells, std::size_t width) {
  return cells.size() < width || HeadsNames(Classify(cells[0])) ||
         (Stem(cells[0]).empty() && IsText(cells.back()));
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

  // Passes over titles, which have a single cell, or are about to be judged as any table's are.
  const bool plain = cells.size() == 2;
  while (!plain && Measure(lines[0].text, separator).filled < 2) lines = lines.subspan(1);
  const std::vector<std::string> top = SplitCells(lines[0].text, separator);
  TextFrame frame = plain || HeadsCounts(top, cells.size())
                        ? FindFrame(file)
                        : FrameRows(file, separator, std::nullopt, lines);
  frame.State("htseq-count", first_value);
  return frame;
}

}  // namespace silenced
