#include "clients/formats/gene_list.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <span>
#include <unordered_set>

#include "clients/formats/cells.h"
#include "clients/formats/names.h"
#include "clients/formats/numbers.h"
#include "core/data/error.h"
#include "core/data/text.h"

namespace silenced {
namespace {

constexpr std::size_t kMostListTitles = 10;

using Cells = std::vector<std::string>;

// The column that the line heads as the list's, if it is a header.
std::optional<std::size_t> FindListColumn(const Cells& cells) {
  for (const Heading wanted : {Heading::kRegulators, Heading::kGenes, Heading::kNames}) {
    for (std::size_t column = 0; column < cells.size(); ++column) {
      if (!cells[column].empty() && Classify(cells[column]) == wanted) return column;
    }
  }
  // What R and pandas call a column that has no name.
  if (!cells.empty() && (cells.back() == "x" || cells.back() == "V1" || cells.back() == "0") &&
      (cells.size() == 1 || (cells.size() == 2 && cells[0].empty()))) {
    return cells.size() - 1;
  }
  return std::nullopt;
}

bool HasSpace(std::string_view text) { return text.find(' ') != std::string_view::npos; }

class ListReader {
 public:
  explicit ListReader(const std::filesystem::path& path) : file_(path) {
    for (Line line : file_.lines()) {
      line.text = line.text.substr(0, std::min(line.text.find(" #"), line.text.find("\t#")));
      if (Measure(line.text, ' ').filled > 0) lines_.push_back(line);
    }
    separator_ = DetectSeparator(lines_);
  }

  std::vector<std::string> Read() {
    std::span<const Line> lines = lines_;
    const std::optional<std::size_t> column = SkipHeader(lines);
    if (lines.size() == 1 && (!column || header_width_ == 1)) {
      for (std::string& name : SplitCells(lines[0].text, DetectSeparator(lines))) {
        Add(std::move(name), lines[0]);
      }
    } else if (!lines.empty()) {
      ReadColumn(lines, column);
    }
    if (names_.empty()) throw Error(fmt::format("{} names no gene; add one a line", file_.name()));
    try {
      CheckGeneNames(names_);
    } catch (const Error& error) {
      file_.Fail(places_[error.gene.value_or(0)], {}, error.what());
    }
    return std::move(names_);
  }

 private:
  // Passes over any titles and header, and returns the column that the header points to.
  std::optional<std::size_t> SkipHeader(std::span<const Line>& lines) {
    if (lines.size() == 1 && Measure(lines[0].text, separator_).filled > 1) return std::nullopt;
    for (std::size_t i = 0; i < std::min(lines.size(), kMostListTitles); ++i) {
      Cells cells = SplitCells(lines[i].text, separator_);
      if (Classify(lines[i].text) != Heading::kOther && separator_ == ' ') cells.resize(1);
      const std::optional<std::size_t> column = FindListColumn(cells);
      if (column && (*column == 0 || !Recurs(cells[*column], *column, lines.subspan(i + 1)))) {
        header_width_ = cells.size();
        lines = lines.subspan(i + 1);
        return column;
      }
      // Only a phrase can be a title; TF, say, is also a gene further down.
      if (!HasSpace(lines[i].text) || (separator_ != ' ' && cells.size() > 1)) break;
      const bool gap = i + 1 < lines.size() && lines[i + 1].number > lines[i].number + 1;
      if (gap && separator_ != ' ' && !FindListColumn(SplitCells(lines[i + 1].text, separator_))) {
        lines = lines.subspan(i + 1);
        break;
      }
    }
    return std::nullopt;
  }

  // A word such as "TF" that recurs down a further column describes genes, and heads nothing.
  bool Recurs(const std::string& word, std::size_t column, std::span<const Line> lines) const {
    return std::any_of(lines.begin(), lines.end(), [&](const Line& line) {
      const Cells cells = SplitCells(line.text, separator_);
      return column < cells.size() && cells[column] == word;
    });
  }

  // Whether the second cells describe the first, rather than being more names.
  bool HasDescriptions(std::span<const Line> lines) const {
    std::unordered_set<std::string> seen;
    for (const Line& line : lines) {
      const Cells cells = SplitCells(line.text, separator_);
      if (cells.size() < 2) continue;
      if (IsNumber(cells[1]) || HasSpace(cells[1]) || !seen.insert(cells[1]).second) return true;
    }
    return false;
  }

  void ReadColumn(std::span<const Line> lines, std::optional<std::size_t> headed) {
    std::size_t column = headed.value_or(0);
    const auto wide = std::find_if(lines.begin(), lines.end(), [&](const Line& line) {
      return Measure(line.text, separator_).filled > std::max<std::size_t>(header_width_, 1);
    });
    if (wide != lines.end()) {
      // Row numbers or an empty margin, under no heading.
      const std::string first = CellCursor(lines[0].text, separator_).NextText();
      if (first.empty() || first == "0" || first == "1") {
        ++column;
      } else if (header_width_ < 2 && !HasDescriptions(lines)) {
        file_.Fail(*wide, {},
                   "cannot tell whether all the names on this line belong to the list; write one "
                   "name a line, or add a header that calls the list's column 'regulator'");
      }
    }
    for (const Line& line : lines) {
      CellCursor cursor(line.text, separator_);
      cursor.Skip(column);
      std::string name = cursor.NextText();
      while (name.ends_with(',') || name.ends_with(';')) name.pop_back();
      Add(std::move(name), line);
    }
  }

  void Add(std::string name, const Line& line) {
    if (name.empty() || !seen_.insert(name).second) return;
    names_.push_back(std::move(name));
    places_.push_back(line);
  }

  TextFile file_;
  std::vector<Line> lines_;
  char separator_ = '\t';
  std::size_t header_width_ = 0;
  std::unordered_set<std::string> seen_;
  std::vector<std::string> names_;
  std::vector<Line> places_;
};

}  // namespace

std::vector<std::string> ReadGeneList(const std::filesystem::path& path) {
  return ListReader(path).Read();
}

}  // namespace silenced
