// salmon's quant.sf and quant.genes.sf, and kallisto's abundance.tsv: one sample, read as TPM.
#include <fmt/format.h>

#include <algorithm>

#include "clients/formats/cells.h"
#include "clients/formats/names.h"
#include "clients/formats/numbers.h"
#include "clients/formats/tool_tables.h"

namespace silenced {
namespace {

constexpr std::size_t kMostAbundanceColumns = 8;

// Cells that are not numbers are refused when the values are read.
double AddUpColumn(const TextFrame& frame, std::size_t column) {
  double total = 0;
  for (const Line& row : frame.rows) {
    CellCursor cursor(row.text, frame.separator);
    cursor.Skip(column);
    const std::string_view cell = cursor.Next();
    total += ParseNumber(cell, cell.find(',') == std::string_view::npos ? '.' : ',').value_or(0);
  }
  return total;
}

}  // namespace

void RecogniseAbundances(const TextFile& file, TextFrame& frame) {
  if (frame.header.size() > kMostAbundanceColumns) return;
  std::vector<std::string> words(frame.header.size());
  std::transform(frame.header.begin(), frame.header.end(), words.begin(), Simplified);
  const auto column = [&](std::string_view word) -> std::size_t {
    return std::find(words.begin(), words.end(), word) - words.begin();
  };
  const auto has = [&](std::string_view word) { return column(word) < words.size(); };
  const bool salmon = has("name") && has("numreads");
  const bool kallisto = has("targetid") && has("estcounts");
  if (!has("tpm") || !(salmon || kallisto)) return;

  frame.StateMeasure(salmon ? "salmon" : "kallisto", column("tpm"));
  frame.name_column = column(salmon ? "name" : "targetid");
  frame.notes.emplace_back("read the TPM column");
  // kallisto rounds to six digits, and gives a sample with no reads no TPM at all.
  if (const double total = AddUpColumn(frame, column("tpm")); total > 0 && total < 999'900) {
    DoubtCompleteness(file, fmt::format("its TPM add up to {:.0f}, not a million", total), frame);
  }
}

}  // namespace silenced
