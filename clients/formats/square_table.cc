#include "clients/formats/square_table.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <utility>

#include "clients/formats/cells.h"
#include "clients/formats/escape.h"
#include "clients/formats/experiment_writer.h"
#include "clients/formats/numbers.h"
#include "clients/formats/text_table.h"
#include "core/data/error.h"
#include "core/data/parallel.h"
#include "core/data/text.h"

namespace silenced {
namespace {

// The frame of a matrix that is only numbers. FindFrame would refuse it, or take a first row such
// as "1 0 0" for a header.
std::optional<TextFrame> FrameBareSquare(const TextFile& file) {
  std::span<const Line> lines = file.lines();
  const char separator = DetectSeparator(lines);
  const std::size_t width = UsualWidth(lines, separator).filled;
  const auto is_title = [&](const Line& line) {
    const std::vector<std::string> cells = SplitCells(line.text, separator);
    return cells.size() + 1 < width && std::any_of(cells.begin(), cells.end(), IsText);
  };
  while (lines.size() > 1 && is_title(lines[0])) lines = lines.subspan(1);
  const std::vector<std::string> first = SplitCells(lines[0].text, separator);
  if (width < 2 || first.size() != width ||
      (first[0].empty() && std::all_of(first.begin() + 1, first.end(), IsInteger)) ||
      std::any_of(first.begin(), first.end(), IsText) ||
      (lines.size() == width + 1 && std::all_of(first.begin(), first.end(), IsInteger))) {
    return std::nullopt;
  }
  TextFrame frame =
      FrameRows(file, separator, FindCommentedHeader(file, lines[0], separator), lines);
  if (!frame.header_line) {
    for (std::size_t i = 0; i < width; ++i) frame.header[i] = fmt::format("G{}", i + 1);
    frame.notes.push_back(fmt::format("there are no names, so the genes are G1 to G{}", width));
  }
  return frame;
}

}  // namespace

SquareTable::SquareTable(const std::filesystem::path& path) {
  TextFile file(path);
  std::optional<TextFrame> frame = FrameBareSquare(file);
  if (!frame) frame = FindFrame(file);
  // With a column for each row there is none for names, even if the first holds whole numbers.
  std::vector<std::string> known;
  if (frame->header.size() == frame->rows.size() &&
      !IsText(CellCursor(frame->rows[0].text, frame->separator).Next())) {
    known.push_back(frame->header[0]);
  }
  reader_ = OpenTextTable(
      path, std::move(file), std::move(*frame),
      {.genes_in = Axis::kColumns, .known_genes = [&](std::size_t /*most*/) { return known; }});
  MatchRows();
}

void SquareTable::MatchRows() {
  const TableInfo& info = reader_->info();
  if (info.experiments != genes().size()) {
    throw Error(fmt::format(
        "{}: there are {} and {}, but G must be square; for a table of experiments use 'silence "
        "infer'",
        reader_->Locate({}, {}), Count(info.experiments, "row"), Count(genes().size(), "column")));
  }
  std::unordered_map<std::string_view, std::size_t> columns;
  for (std::size_t gene = 0; gene < genes().size(); ++gene) {
    if (columns.emplace(genes()[gene], gene).second) continue;
    throw Error(fmt::format("{}: {} heads two columns; give each gene one",
                            reader_->Locate({}, gene), Quoted(genes()[gene])));
  }
  gene_of_row_.resize(genes().size());
  std::iota(gene_of_row_.begin(), gene_of_row_.end(), 0);
  std::vector<bool> taken(genes().size());
  for (std::size_t row = 0; row < info.ids.size(); ++row) {
    const auto found = columns.find(info.ids[row]);
    if (found == columns.end() || taken[found->second]) {
      throw Error(fmt::format(
          "{}: {} names {}; name the rows as the columns ({}), or remove the rows' names",
          reader_->Locate(row, {}), Quoted(info.ids[row]),
          found == columns.end() ? "a row but no column" : "two rows", Sample(genes(), 3)));
    }
    taken[found->second] = true;
    gene_of_row_[row] = found->second;
  }
}

void SquareTable::Read(std::span<double> cells, const std::function<void(double)>& progress) && {
  constexpr std::size_t kBlockValues = std::size_t{1} << 20;
  const std::size_t order = genes().size();
  for (std::size_t first = 0; first < order;) {
    const std::vector<Experiment> block = reader_->Next(kBlockValues);
    ParallelFor(block.size(), block.size() * order, [&](std::size_t i) {
      const std::size_t gene = gene_of_row_[first + i];
      const std::vector<double>& values = block[i].values.values;
      for (std::size_t column = 0; column < order; ++column) {
        if (!std::isnan(values[column]) || column == gene) continue;
        throw Error(fmt::format(
            "{}: the value for {} and {} is missing; write 0 for no response, or "
            "remove the gene's row and column",
            reader_->Locate(first + i, column), Quoted(genes()[gene]), Quoted(genes()[column])));
      }
      std::copy(values.begin(), values.end(), &cells[gene * order]);
    });
    first += block.size();
    progress(static_cast<double>(first) / static_cast<double>(order));
  }
  reader_.reset();
}

void WriteSquareTable(std::span<const std::string> genes, std::span<const double> cells,
                      const TextSink& sink) {
  std::string header = "gene";
  for (const std::string& gene : genes) header.append("\t").append(TableCell(gene));
  sink(header + '\n');
  const std::size_t order = genes.size();
  std::vector<std::string> lines(64);
  for (std::size_t first = 0; first < order; first += lines.size()) {
    const std::size_t count = std::min(lines.size(), order - first);
    ParallelFor(count, count * order * 32, [&](std::size_t i) {
      const ValuesView row{cells.subspan((first + i) * order, order)};
      lines[i] = TableRow(genes[first + i], row, order, order);
    });
    for (std::size_t i = 0; i < count; ++i) sink(lines[i]);
  }
}

}  // namespace silenced
