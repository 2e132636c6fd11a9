// STAR's ReadsPerGene.out.tab: four summary rows, then each gene's reads counted in three ways.
// The GDC's copies add a header, annotations and normalised columns.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "clients/formats/cells.h"
#include "clients/formats/names.h"
#include "clients/formats/numbers.h"
#include "clients/formats/tool_tables.h"
#include "core/data/error.h"
#include "core/data/text.h"

namespace silenced {
namespace {

enum Strand { kUnstranded, kForward, kReverse };
constexpr std::array kStrandNames = {"unstranded", "forward", "reverse"};

struct StrandTotals {
  std::array<double, 3> in_genes{};
  std::array<double, 3> all{};
};

StrandTotals AddUpReads(const TextFile& file, const TextFrame& frame, std::size_t first_column) {
  StrandTotals totals;
  for (const Line& row : frame.rows) {
    CellCursor cursor(row.text, frame.separator);
    const bool summary = Classify(cursor.Next()) == Heading::kSummary;
    cursor.Skip(first_column - 1);
    for (const Strand strand : {kUnstranded, kForward, kReverse}) {
      const std::string_view cell = cursor.Next();
      const std::optional<double> reads = ParseNumber(cell, '.');
      if (!reads) {
        file.Fail(row, first_column + strand,
                  Quoted(cell) + " is not a count of reads; use the file as STAR wrote it");
      }
      totals.all[strand] += *reads;
      if (!summary) totals.in_genes[strand] += *reads;
    }
  }
  return totals;
}

// Unlike a merged table of three samples, STAR gives one number of unmapped reads three times.
bool RepeatsOneCount(std::span<const std::string> cells) {
  return cells.size() == 4 && ParseNumber(cells[1], '.') == ParseNumber(cells[2], '.') &&
         ParseNumber(cells[1], '.') == ParseNumber(cells[3], '.');
}

// The wide gaps between the three ranges keep the samples of one protocol on one column.
Strand ChooseStrand(const TextFile& file, double forward_share) {
  if (forward_share >= 0.8) return kForward;
  if (forward_share <= 0.2) return kReverse;
  if (forward_share >= 0.4 && forward_share <= 0.6) return kUnstranded;
  throw Error(fmt::format(
      "{}: {:.0f}% of the reads are on the forward strand, which fits neither a stranded nor an "
      "unstranded library; keep the genes and the right column, as 'cut -f 1,4' does for reverse",
      file.name(), 100 * forward_share));
}

}  // namespace

std::optional<TextFrame> FrameStarCounts(const TextFile& file) {
  const std::span<const Line> head =
      file.lines().first(std::min<std::size_t>(5, file.lines().size()));
  const auto unmapped = std::find_if(head.begin(), head.end(), [](const Line& line) {
    return line.text.substr(0, 16).find("N_unmapped") != std::string_view::npos;
  });
  if (unmapped == head.end()) return std::nullopt;
  const std::span<const Line> rows = file.lines().subspan(unmapped - head.begin());
  const char separator = DetectSeparator(rows);
  std::optional<Line> header;
  std::size_t first_column = 1;
  if (unmapped != head.begin() && Measure(unmapped[-1].text, separator).filled > 2) {
    header = unmapped[-1];
    const std::vector<std::string> cells = SplitCells(header->text, separator);
    const std::array wanted = {"unstranded", "stranded_first", "stranded_second"};
    first_column =
        std::search(cells.begin(), cells.end(), wanted.begin(), wanted.end()) - cells.begin();
    if (first_column == 0 || first_column == cells.size()) return std::nullopt;
  } else if (!RepeatsOneCount(SplitCells(unmapped->text, separator))) {
    return std::nullopt;
  }

  TextFrame frame = FrameRows(file, separator, header, rows);
  const StrandTotals totals = AddUpReads(file, frame, first_column);
  // Each column accounts for every read.
  if (totals.all[kForward] != totals.all[kUnstranded] ||
      totals.all[kReverse] != totals.all[kUnstranded]) {
    DoubtCompleteness(file, "its three columns add up to different numbers of reads", frame);
  }
  const double stranded = totals.in_genes[kForward] + totals.in_genes[kReverse];
  const double share = stranded > 0 ? totals.in_genes[kForward] / stranded : 0.5;
  const Strand strand = ChooseStrand(file, share);
  frame.StateMeasure("STAR", first_column + strand);
  frame.notes.push_back(fmt::format(
      "read the {} counts, column {}, as {:.0f}% of the reads are on the forward strand",
      kStrandNames[strand], first_column + strand + 1, 100 * share));
  return frame;
}

}  // namespace silenced
