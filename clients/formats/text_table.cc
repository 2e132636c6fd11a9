#include "clients/formats/text_table.h"

#include <fast_float/fast_float.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <limits>

#include "clients/formats/cells.h"
#include "clients/formats/layout.h"
#include "clients/formats/numbers.h"
#include "clients/formats/short_decimal.h"
#include "core/data/error.h"
#include "core/data/parallel.h"
#include "core/data/text.h"

namespace silenced {
namespace {

// Marks a cell that is neither a number nor missing. No value that is accepted is infinite.
constexpr double kRefused = std::numeric_limits<double>::infinity();
// Rows of genes are read this many abreast, so that each experiment gets whole cache lines.
constexpr std::size_t kTileRows = 16;
// A byte that UTF-8 never has.
constexpr char kNoMark = '\xff';

// Takes any first cell off `rest`. A bare number is parsed in place, and its end is the cell's end.
[[gnu::flatten, gnu::noinline]] double TakeAnyValue(std::string_view& rest, char separator,
                                                    char decimal_mark) {
  CellCursor cursor(rest, separator);
  rest = cursor.rest();
  double value = 0;
  const auto result =
      fast_float::from_chars_advanced(rest.data(), rest.data() + rest.size(), value,
                                      fast_float::parse_options(fast_float::general, decimal_mark));
  // Decimal commas between commas are quoted.
  if (decimal_mark == separator || result.ec != std::errc() || !std::isfinite(value) ||
      !cursor.TakeCell(static_cast<std::size_t>(result.ptr - rest.data()))) {
    const std::string_view cell = cursor.Next();
    const std::optional<double> number = ParseNumber(cell, decimal_mark);
    value = number ? *number : IsMissing(cell) ? kMissing : kRefused;
  }
  rest = cursor.rest();
  return value;
}

// Reads values off rows. It is small, so that the loops over cells keep it in registers.
class ValueParser {
 public:
  ValueParser(char separator, char decimal_mark)
      : separator_(separator),
        decimal_mark_(decimal_mark),
        short_mark_(decimal_mark == separator ? kNoMark : decimal_mark) {}

  bool refused() const { return refused_; }

  // Takes the cell at `at`, in a row that stops at `end`. A line's ending is neither a digit nor a
  // separator, so a short decimal needs no look at `end`.
  [[gnu::always_inline]] double Take(const char*& at, const char* end) {
    double value = 0;
    const std::size_t length = ParseShortDecimal(at, short_mark_, value);
    if (length > 0 && at[length] == separator_) [[likely]] {
      at += length + 1;
      return value;
    }
    std::string_view rest(at, end);
    value = TakeAnyValue(rest, separator_, decimal_mark_);
    at = rest.data();
    refused_ = refused_ || value == kRefused;
    return value;
  }

  const char* Skip(const char* at, const char* end, std::size_t cells) const {
    CellCursor cursor({at, end}, separator_);
    cursor.Skip(cells);
    return cursor.rest().data();
  }

 private:
  char separator_;
  char decimal_mark_;
  char short_mark_;
  bool refused_ = false;
};

class TextTable : public Reader {
 public:
  TextTable(const std::filesystem::path& path, TextFile file, TextFrame frame,
            const ReadOptions& options)
      : file_(std::move(file)), frame_(std::move(frame)) {
    layout_ = FindLayout({.path = path,
                          .header = frame_.header,
                          .has_header = frame_.header_line.has_value() && frame_.names_experiments,
                          .rows = frame_.rows.size(),
                          .column = [this](std::size_t column) { return Column(column); },
                          .locate = [this](auto row, auto column) { return At(row, column); },
                          .name_column = frame_.name_column,
                          .value_columns = frame_.value_columns},
                         options);
    layout_.info.format = frame_.format;
    if (frame_.format.empty()) layout_.info.format = file_.is_sheet() ? "xlsx" : "text";
    std::vector<std::string>& notes = layout_.info.notes;
    notes.insert(notes.begin(), frame_.notes.begin(), frame_.notes.end());
    notes.insert(notes.begin(), file_.notes().begin(), file_.notes().end());
    SeekColumn(layout_.columns[0]);
    for (std::size_t i = 0; i < layout_.rows.size(); ++i) cursors_[i] = cursors_[layout_.rows[i]];
    cursors_.erase(cursors_.begin() + std::ssize(layout_.rows), cursors_.end());
    FindDecimalMark();
  }

  const TableInfo& info() const override { return layout_.info; }

  std::vector<Experiment> Next(std::size_t max_values) override {
    const std::size_t genes = info().genes.size();
    std::vector<Experiment> block(
        std::min(std::max<std::size_t>(max_values / genes, 1), info().experiments - next_));
    if (block.empty()) return block;
    ParallelFor(block.size(), file_.work(), [&](std::size_t i) {
      if (info().named) block[i].id = info().ids[next_ + i];
      block[i].values.values.resize(genes);
    });
    const bool refused = genes_in_rows() ? ReadColumns(block) : ReadRows(block);
    if (refused) RefuseFirstBadCell(block);
    next_ += block.size();
    return block;
  }

  std::string Locate(std::optional<std::size_t> experiment,
                     std::optional<std::size_t> gene) const override {
    std::optional<std::size_t> row = genes_in_rows() ? gene : experiment;
    std::optional<std::size_t> column = genes_in_rows() ? experiment : gene;
    if (row) row = layout_.rows.at(*row);
    if (column) column = layout_.columns.at(*column);
    return At(row, column);
  }

 private:
  bool genes_in_rows() const { return layout_.genes_in == Axis::kRows; }

  std::string At(std::optional<std::size_t> row, std::optional<std::size_t> column) const {
    if (row) return file_.At(frame_.rows[*row].number, column);
    if (!column || !frame_.header_line) return file_.At({}, column);
    return file_.At(frame_.header_line->number,
                    frame_.short_header && *column > 0 ? *column - 1 : *column);
  }

  // Moves a cursor on each of the frame's rows. Ascending columns cost one pass in all.
  void SeekColumn(std::size_t column) {
    if (cursors_.empty() || column < sought_) {
      cursors_.clear();
      cursors_.reserve(frame_.rows.size());
      for (const Line& row : frame_.rows) cursors_.emplace_back(row.text, frame_.separator);
      sought_ = 0;
    }
    for (CellCursor& cursor : cursors_) cursor.Skip(column - sought_);
    sought_ = column;
  }

  std::vector<std::string> Column(std::size_t column) {
    SeekColumn(column);
    std::vector<std::string> cells;
    cells.reserve(cursors_.size());
    for (CellCursor& cursor : cursors_) cells.push_back(cursor.NextText());
    ++sought_;
    return cells;
  }

  // The unwanted columns just before the layout's column `index`.
  std::size_t Gap(std::size_t index) const {
    return index == 0 ? 0 : layout_.columns[index] - layout_.columns[index - 1] - 1;
  }

  // The first number that can be read in only one way settles the mark. Without one it is the
  // point, so that "1,234" is refused; and where semicolons or the numbers suggest a locale with
  // decimal commas, so is "1.234" among whole numbers.
  void FindDecimalMark() {
    const bool points_may_group = frame_.separator == ';' || ResemblesGroupedCounts();
    const char sign_of_commas = frame_.separator == ',' ? '"' : ',';
    std::optional<std::pair<std::size_t, std::size_t>> doubtful;
    for (std::size_t row = 0; row < cursors_.size(); ++row) {
      CellCursor cursor = cursors_[row];
      const auto holds = [&](char c) { return cursor.rest().find(c) != std::string_view::npos; };
      if (!holds(sign_of_commas) && !(points_may_group && holds('.'))) continue;
      for (std::size_t column = 0; column < layout_.columns.size(); ++column) {
        cursor.Skip(Gap(column));
        const std::string_view cell = cursor.Next();
        const std::size_t at = cell.find_first_of(".,");
        if (at == std::string_view::npos || !ParseNumber(cell, cell[at])) continue;
        if (!MayGroupThousands(cell, cell[at])) {
          decimal_mark_ = cell[at];
          return;
        }
        if (points_may_group && cell[at] == '.' && !doubtful) doubtful = {row, column};
      }
    }
    if (doubtful && HasInteger()) {
      RefuseCell(doubtful->first, doubtful->second,
                 "is ambiguous, as its point may separate thousands or decimals; save the table "
                 "with no thousands separators, or with a point in every number");
    }
  }

  // Whether some rows have only numbers like "1.234" and "56", and both kinds.
  bool ResemblesGroupedCounts() const {
    bool grouped = false;
    bool small = false;
    for (std::size_t row = 0; row < cursors_.size(); row += cursors_.size() / 32 + 1) {
      CellCursor cursor = cursors_[row];
      for (std::size_t column = 0; column < layout_.columns.size(); ++column) {
        cursor.Skip(Gap(column));
        const std::string_view cell = cursor.Next();
        if (IsInteger(cell) && cell.size() <= 3) {
          small = small || cell != "0";
        } else if (MayGroupThousands(cell, '.')) {
          grouped = true;
        } else if (IsNumber(cell)) {
          return false;
        }
      }
    }
    return grouped && small;
  }

  bool HasInteger() const {
    for (CellCursor cursor : cursors_) {
      while (!cursor.done()) {
        if (IsInteger(cursor.Next())) return true;
      }
    }
    return false;
  }

  // These two fill the block, and return whether a cell was refused.
  bool ReadRows(std::vector<Experiment>& block) const {
    std::atomic<bool> refused = false;
    const bool gaps = layout_.columns.back() - layout_.columns.front() >= layout_.columns.size();
    // Each cell's start waits for the last one's end, so several rows are read abreast.
    constexpr std::size_t kAbreast = 4;
    ParallelFor((block.size() + kAbreast - 1) / kAbreast, file_.work(), [&](std::size_t group) {
      ValueParser parser(frame_.separator, decimal_mark_);
      std::array<const char*, kAbreast> at{};
      std::array<const char*, kAbreast> ends{};
      std::array<double*, kAbreast> values{};
      const std::size_t rows = std::min(kAbreast, block.size() - group * kAbreast);
      for (std::size_t row = 0, i = group * kAbreast; row < rows; ++row, ++i) {
        at[row] = cursors_[next_ + i].rest().begin();
        ends[row] = cursors_[next_ + i].rest().end();
        values[row] = block[i].values.values.data();
      }
      for (std::size_t gene = 0, genes = layout_.columns.size(); gene < genes; ++gene) {
        for (std::size_t row = 0; row < rows; ++row) {
          if (gaps && Gap(gene) > 0) at[row] = parser.Skip(at[row], ends[row], Gap(gene));
          values[row][gene] = parser.Take(at[row], ends[row]);
        }
      }
      if (parser.refused()) refused = true;
    });
    return refused;
  }

  bool ReadColumns(std::vector<Experiment>& block) {
    std::atomic<bool> refused = false;
    starts_.clear();
    for (const CellCursor& cursor : cursors_) starts_.push_back(cursor.rest().data());
    const std::size_t tiles = (cursors_.size() + kTileRows - 1) / kTileRows;
    ParallelFor(tiles, file_.work(), [&](std::size_t tile) {
      if (ReadTile(tile * kTileRows, block)) refused = true;
    });
    return refused;
  }

  bool ReadTile(std::size_t first, std::span<Experiment> block) {
    ValueParser parser(frame_.separator, decimal_mark_);
    const std::size_t rows = std::min(kTileRows, cursors_.size() - first);
    std::array<const char*, kTileRows> at{};
    std::array<const char*, kTileRows> ends{};
    std::array<std::ptrdiff_t, kTileRows> to_next_tile{};
    for (std::size_t row = 0; row < rows; ++row) {
      at[row] = cursors_[first + row].rest().begin();
      ends[row] = cursors_[first + row].rest().end();
      to_next_tile[row] = starts_[std::min(first + row + kTileRows, starts_.size() - 1)] - at[row];
    }
    for (std::size_t i = 0; i < block.size(); ++i) {
      double* values = block[i].values.values.data() + first;
      if (const std::size_t gap = Gap(next_ + i); gap > 0) {
        for (std::size_t row = 0; row < rows; ++row) at[row] = parser.Skip(at[row], ends[row], gap);
      }
      // No hardware prefetcher follows so many short runs, so each tile fetches for the next.
      __builtin_prefetch(values + kTileRows, 1);
      __builtin_prefetch(values + kTileRows * 3 / 2, 1);
      for (std::size_t row = 0; row < rows; ++row) {
        __builtin_prefetch(at[row] + to_next_tile[row]);
        values[row] = parser.Take(at[row], ends[row]);
      }
    }
    for (std::size_t row = 0; row < rows; ++row) {
      cursors_[first + row] = CellCursor({at[row], ends[row]}, frame_.separator);
    }
    return parser.refused();
  }

  std::string_view Cell(std::size_t row, std::size_t column) const {
    CellCursor cursor(frame_.rows[layout_.rows[row]].text, frame_.separator);
    cursor.Skip(layout_.columns[column]);
    return cursor.Next();
  }

  [[noreturn]] void RefuseCell(std::size_t row, std::size_t column, std::string_view why) const {
    const auto [gene, experiment] =
        genes_in_rows() ? std::pair(row, column) : std::pair(column, row);
    throw Error(fmt::format("{}: {} for gene {}{} {}", Locate(experiment, gene),
                            Quoted(Cell(row, column)), Quoted(info().genes[gene]),
                            info().named ? " in " + Quoted(info().ids[experiment]) : "", why));
  }

  void RefuseFirstBadCell(const std::vector<Experiment>& block) const {
    for (std::size_t i = 0; i < block.size(); ++i) {
      const std::vector<double>& values = block[i].values.values;
      const auto gene = static_cast<std::size_t>(std::find(values.begin(), values.end(), kRefused) -
                                                 values.begin());
      if (gene == values.size()) continue;
      const std::size_t row = genes_in_rows() ? gene : next_ + i;
      const std::size_t column = genes_in_rows() ? next_ + i : gene;
      RefuseCell(row, column, ExplainNotNumber(Cell(row, column), decimal_mark_));
    }
  }

  TextFile file_;
  TextFrame frame_;
  Layout layout_;
  char decimal_mark_ = '.';
  // Once the layout is known: for each of its rows, at the first value that is not yet read.
  std::vector<CellCursor> cursors_;
  // Where the cursors stood before this block, which other threads may read while they move.
  std::vector<const char*> starts_;
  std::size_t sought_ = 0;
  std::size_t next_ = 0;
};

}  // namespace

std::unique_ptr<Reader> OpenTextTable(const std::filesystem::path& path, TextFile file,
                                      TextFrame frame, const ReadOptions& options) {
  return std::make_unique<TextTable>(path, std::move(file), std::move(frame), options);
}

}  // namespace silenced
