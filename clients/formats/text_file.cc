#include "clients/formats/text_file.h"

#include <fmt/format.h>

#include <algorithm>

#include "clients/formats/xlsx.h"
#include "core/data/error.h"

namespace silenced {
namespace {

constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

// Finds a character from ascending positions, passing over each byte once.
class Finder {
 public:
  Finder(std::string_view text, char wanted) : text_(text), wanted_(wanted), next_(Search(0)) {}

  // The text's size if there is none.
  std::size_t From(std::size_t position) {
    if (next_ < position) next_ = Search(position);
    return next_;
  }

 private:
  std::size_t Search(std::size_t position) const {
    return std::min(text_.find(wanted_, position), text_.size());
  }

  std::string_view text_;
  char wanted_;
  std::size_t next_;
};

bool IsSeparator(char c) { return c == '\t' || c == ',' || c == ';' || c == ' '; }

bool IsBlank(std::string_view line) {
  return std::all_of(line.begin(), line.end(), [](char c) { return IsSeparator(c) || c == '"'; });
}

// "#N/A" and "#DIV/0!" are a spreadsheet's values.
bool IsComment(std::string_view line) {
  while (line.starts_with(' ')) line.remove_prefix(1);
  if (!line.starts_with('#')) return false;
  const std::string_view word = line.substr(0, line.find_first_of("\t,; "));
  return word != "#N/A" && word != "#NA" && word != "#n/a" && word != "#NAME?" &&
         !(word.size() > 4 && word.ends_with('!'));
}

// The position after the quoted cell that `quote` opens, or just after `quote` if it opens none.
std::size_t SkipQuoted(std::string_view text, std::size_t line_start, std::size_t quote) {
  if (quote > line_start && !IsSeparator(text[quote - 1])) return quote + 1;
  for (std::size_t close = text.find('"', quote + 1); close != std::string_view::npos;
       close = text.find('"', close + 2)) {
    const char next = close + 1 < text.size() ? text[close + 1] : '\n';
    if (IsSeparator(next) || next == '\n' || next == '\r') return close + 1;
    if (next != '"') break;
  }
  return quote + 1;
}

}  // namespace

std::string Place(std::string_view file, std::optional<std::size_t> line,
                  std::optional<std::size_t> column) {
  std::string place(file);
  if (line) place += fmt::format(", line {}", *line);
  if (column) place += fmt::format(", column {}", *column + 1);
  return place;
}

TextFile::TextFile(const std::filesystem::path& path)
    : name_(DisplayName(path)), bytes_(ReadText(path)), is_sheet_(IsZip(bytes_.view())) {
  if (is_sheet_) {
    Sheet sheet = ReadSheet(bytes_.view(), name_);
    name_ = std::move(sheet.place);
    bytes_ = std::move(sheet.text);
    notes_ = std::move(sheet.notes);
  }
  std::string_view text = bytes_.view();
  while (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  // The end-of-file mark of DOS.
  if (text.ends_with('\x1a')) text.remove_suffix(1);
  Finder feeds(text, '\n');
  Finder returns(text, '\r');
  Finder quotes(text, '"');
  const auto line_end = [&](std::size_t from) {
    return std::min(feeds.From(from), returns.From(from));
  };
  const auto next_line = [&](std::size_t end) {
    ++last_line_;
    return end + (text.substr(end).starts_with("\r\n") ? 2 : 1);
  };
  for (std::size_t start = 0; start < text.size();) {
    const std::size_t number = last_line_ + 1;
    std::size_t end = line_end(start);
    const bool comment = IsComment(text.substr(start, end - start));
    for (std::size_t at = start; !comment && quotes.From(at) < end;) {
      at = SkipQuoted(text, start, quotes.From(at));
      while (end < at) end = line_end(next_line(end));
    }
    const Line line{text.substr(start, end - start), number};
    const bool excel_hint = number == 1 && line.text.size() == 5 && line.text.starts_with("sep=");
    if (!IsBlank(line.text) && !excel_hint) (comment ? comments_ : lines_).push_back(line);
    start = next_line(end);
  }
  if (lines_.empty()) {
    throw Error(fmt::format("{} {}; check that it is the right file and is fully written", name_,
                            comments_.empty() ? "is empty" : "holds only comments"));
  }
}

std::string TextFile::At(std::optional<std::size_t> line, std::optional<std::size_t> column) const {
  if (!is_sheet_) return Place(name_, line, column);
  if (line && column) return fmt::format("{}, cell {}{}", name_, ColumnLetters(*column), *line);
  if (line) return fmt::format("{}, row {}", name_, *line);
  return column ? fmt::format("{}, column {}", name_, ColumnLetters(*column)) : name_;
}

void TextFile::RefuseOpenEnd(std::string_view evidence) const {
  const Line& last = lines_.back();
  if (last.text.end() != bytes_.view().end()) return;
  Fail(last, {},
       fmt::format("the file stops within this line and {}, so it is cut short; copy it again, or "
                   "end the line if it is whole",
                   evidence));
}

void TextFile::Fail(const Line& line, std::optional<std::size_t> column,
                    std::string_view problem) const {
  throw Error(fmt::format("{}: {}", At(line.number, column), problem));
}

}  // namespace silenced
