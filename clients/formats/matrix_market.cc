#include "clients/formats/matrix_market.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "clients/formats/file_bytes.h"
#include "clients/formats/names.h"
#include "clients/formats/numbers.h"
#include "core/data/error.h"
#include "core/data/parallel.h"
#include "core/data/text.h"

namespace silenced {
namespace {

constexpr std::size_t kBatchBytes = std::size_t{2} << 20;
constexpr std::size_t kPieces = 16;
constexpr std::ptrdiff_t kMostExactDigits = 15;

// Walks over text that ends in a line feed, and never past one unless told to.
struct LineCursor {
  const char* at;

  static bool IsBlank(char c) { return c == ' ' || c == '\t' || c == '\r'; }
  bool AtWordEnd() const { return IsBlank(*at) || *at == '\n'; }

  bool AtLineEnd() {
    while (IsBlank(*at)) ++at;
    return *at == '\n';
  }

  std::string_view Word() {
    AtLineEnd();
    const char* start = at;
    while (!AtWordEnd()) ++at;
    return {start, at};
  }

  // Stays put if the next word is something else.
  bool Whole(std::uint64_t& number) {
    AtLineEnd();
    const char* start = at;
    for (number = 0; IsDigit(*at); ++at) number = 10 * number + (*at - '0');
    if (at > start && at - start <= kMostExactDigits && AtWordEnd()) return true;
    at = start;
    return false;
  }

  bool Number(double& number) {
    std::uint64_t whole = 0;
    const auto parsed = Whole(whole) ? static_cast<double>(whole) : ParseNumber(Word(), '.');
    number = parsed.value_or(0);
    return parsed.has_value();
  }
};

// Whole lines that one thread parses.
struct Piece {
  std::string_view text;
  std::vector<MatrixEntry> entries;
  // Those before the first bad one, if there is a problem.
  std::size_t lines = 0;
  std::string problem;
};

class MatrixMarket : public EntryStream {
 public:
  MatrixMarket(std::filesystem::path path, std::size_t cells, std::size_t features)
      : path_(std::move(path)), cells_(cells), features_(features) {}

  void Rewind() override {
    stream_.emplace(path_);
    partial_line_.clear();
    lines_ = 0;
    entries_ = 0;
    next_piece_ = kPieces;
    Fetch();
    ReadBanner(TakeLine());
    LineCursor line = TakeLine();
    while (line.AtLineEnd() || *line.at == '%') line = TakeLine();
    ReadSize(line);
    if (ahead_.empty()) Fetch();
  }

  std::span<const MatrixEntry> Read() override {
    while (next_piece_ < kPieces || ParseBatch()) {
      const Piece& piece = pieces_[next_piece_++];
      if (!piece.entries.empty()) return piece.entries;
    }
    return {};
  }

 private:
  [[noreturn]] void Fail(std::string_view problem) const {
    throw Error(
        fmt::format("{}, line {}: {}", path_.string(), std::max<std::size_t>(lines_, 1), problem));
  }

  // Puts the next whole lines in `ahead_`; none at the end.
  void Fetch() {
    buffer_ = 1 - buffer_;
    std::string& text = buffers_[buffer_];
    text.resize(kBatchBytes);
    const std::size_t kept = partial_line_.copy(text.data(), text.size());
    text.resize(kept + stream_->Read(std::span(text).subspan(kept)));
    if (text.size() < kBatchBytes && !text.empty() && text.back() != '\n') text += '\n';
    ahead_ = std::string_view(text).substr(0, text.rfind('\n') + 1);
    partial_line_ = text.substr(ahead_.size());
    if (ahead_.empty() && !text.empty()) {
      Fail(fmt::format("a line from here on is longer than {}; export the matrix again",
                       Bytes(kBatchBytes)));
    }
  }

  LineCursor TakeLine() {
    if (ahead_.empty()) Fetch();
    if (ahead_.empty()) Fail("the file ends before the matrix's size; copy it again");
    const LineCursor line{ahead_.data()};
    ahead_.remove_prefix(ahead_.find('\n') + 1);
    ++lines_;
    return line;
  }

  void ReadBanner(LineCursor line) const {
    if (line.Word() != kMatrixMarketBanner) {
      Fail(fmt::format("it does not start with {}, so it is no Matrix Market file; check its name",
                       kMatrixMarketBanner));
    }
    std::string kind = Simplified(line.Word());
    while (!line.AtLineEnd()) kind += ' ' + Simplified(line.Word());
    for (const char* field : {"integer", "unsignedinteger", "real", "double"}) {
      if (kind == fmt::format("matrix coordinate {} general", field)) return;
    }
    Fail(
        fmt::format("{} is not how expression is stored; export it as 'matrix coordinate integer "
                    "general', or 'real'",
                    Quoted(kind)));
  }

  void ReadSize(LineCursor line) {
    if (!line.Whole(rows_) || !line.Whole(columns_) || !line.Whole(declared_) ||
        !line.AtLineEnd()) {
      Fail("the numbers of rows, columns and entries should stand here; export the matrix again");
    }
    cells_in_rows_ = rows_ != features_;
    if (std::minmax(rows_, columns_) != std::minmax(features_, cells_)) {
      Fail(
          fmt::format("the matrix has {} and {}, but the files beside it list {} and {}; take all "
                      "three, complete, from one run",
                      Count(rows_, "row"), Count(columns_, "column"), Count(features_, "feature"),
                      Count(cells_, "barcode")));
    }
    if (declared_ > rows_ * columns_) {
      Fail(fmt::format("{} do not fit the matrix; export it again",
                       Count(declared_, "entry", "entries")));
    }
  }

  void Parse(Piece& piece) const {
    // Locals, because neighbouring pieces share cache lines.
    std::vector<MatrixEntry> entries = std::move(piece.entries);
    entries.clear();
    std::size_t lines = 0;
    const char* end = piece.text.data() + piece.text.size();
    for (LineCursor line{piece.text.data()}; line.at < end; ++line.at, ++lines) {
      if (line.AtLineEnd()) continue;
      const char* start = line.at;
      std::uint64_t row = 0;
      std::uint64_t column = 0;
      double value = 0;
      if (!line.Whole(row) || !line.Whole(column) || !line.Number(value) || !line.AtLineEnd()) {
        piece.problem = fmt::format("{} is not a row, a column and a number",
                                    Quoted({start, std::find(start, end, '\n')}));
        break;
      }
      if (row == 0 || row > rows_ || column == 0 || column > columns_) {
        piece.problem = fmt::format("row {}, column {} is outside rows 1 to {} and columns 1 to {}",
                                    row, column, rows_, columns_);
        break;
      }
      if (cells_in_rows_) std::swap(row, column);
      entries.push_back(
          {static_cast<std::uint32_t>(column - 1), static_cast<std::uint32_t>(row - 1), value});
    }
    piece.entries = std::move(entries);
    piece.lines = lines;
  }

  bool ParseBatch() {
    const std::size_t bytes = ahead_.size();
    for (Piece& piece : pieces_) {
      const std::size_t line_end = ahead_.find('\n', bytes / kPieces);
      piece.text = line_end == std::string_view::npos ? ahead_ : ahead_.substr(0, line_end + 1);
      ahead_.remove_prefix(piece.text.size());
    }
    // One thread inflates the next batch meanwhile.
    ParallelFor(kPieces + 1, bytes,
                [&](std::size_t task) { task == 0 ? Fetch() : Parse(pieces_[task - 1]); });
    for (const Piece& piece : pieces_) {
      lines_ += piece.lines;
      entries_ += piece.entries.size();
      if (piece.problem.empty()) continue;
      ++lines_;
      Fail(piece.problem + "; copy or export the matrix again");
    }
    if (entries_ > declared_ || (ahead_.empty() && entries_ < declared_)) {
      Fail(fmt::format("the header declares {}, but {}; copy or export the matrix again",
                       Count(declared_, "entry", "entries"),
                       entries_ > declared_
                           ? "there are more by here"
                           : fmt::format("the file is cut short after {}", entries_)));
    }
    if (bytes > 0) next_piece_ = 0;
    return bytes > 0;
  }

  std::filesystem::path path_;
  std::uint64_t cells_;
  std::uint64_t features_;
  std::uint64_t rows_ = 0;
  std::uint64_t columns_ = 0;
  std::uint64_t declared_ = 0;
  bool cells_in_rows_ = false;

  std::optional<ByteStream> stream_;
  // One is parsed while the other is filled.
  std::array<std::string, 2> buffers_;
  std::size_t buffer_ = 0;
  std::string_view ahead_;
  std::string partial_line_;
  std::array<Piece, kPieces> pieces_;
  std::size_t next_piece_ = kPieces;
  // Parsed so far in this pass.
  std::size_t lines_ = 0;
  std::size_t entries_ = 0;
};

}  // namespace

bool IsNamedMtx(const std::filesystem::path& path) {
  return path.native().ends_with(".mtx") || path.native().ends_with(".mtx.gz");
}

std::unique_ptr<EntryStream> OpenMatrixMarket(const std::filesystem::path& path, std::size_t cells,
                                              std::size_t features) {
  return std::make_unique<MatrixMarket>(path, cells, features);
}

}  // namespace silenced
