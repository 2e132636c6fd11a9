#include "clients/formats/xlsx.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <map>
#include <optional>

#include "clients/formats/names.h"
#include "clients/formats/numbers.h"
#include "clients/formats/zipped_xml.h"
#include "core/data/error.h"
#include "core/data/text.h"

namespace silenced {
namespace {

constexpr std::size_t kSheetRows = 1'048'576;
constexpr std::size_t kSheetColumns = 16'384;

bool IsTrue(std::string_view flag) { return flag == "1" || flag == "true"; }

bool IsBuiltInDateFormat(std::size_t id) {
  return (id >= 14 && id <= 22) || (id >= 27 && id <= 36) || (id >= 45 && id <= 47) ||
         (id >= 50 && id <= 58);
}

// Whether a format has a part of a date or time outside its quotes, brackets and escapes.
bool IsDateFormat(std::string_view code) {
  for (std::size_t at = 0; at < code.size(); ++at) {
    const char c = ToLower(code[at]);
    if (c == '"' || c == '[') {
      at = std::min(code.find(c == '[' ? ']' : '"', at + 1), code.size());
    } else if (c == '\\' || c == '_' || c == '*') {
      ++at;
    } else if (c == 'd' || c == 'm' || c == 'y' || c == 'h') {
      return true;
    }
  }
  return false;
}

// `days` count from the end of 1899.
std::string SpellDate(double days) {
  namespace chrono = std::chrono;
  constexpr std::int64_t kDay = 86'400;
  const std::int64_t seconds = std::llround(std::clamp(days, 0.0, 2.9e6) * kDay);
  const chrono::year_month_day date(chrono::sys_days(chrono::year(1899) / 12 / 30) +
                                    chrono::days(seconds / kDay));
  std::string text =
      fmt::format("{}-{:02}-{:02}", static_cast<int>(date.year()),
                  static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()));
  if (const std::int64_t time = seconds % kDay; time != 0) {
    text += fmt::format(" {:02}:{:02}:{:02}", time / 3600, time / 60 % 60, time % 60);
  }
  return text;
}

// On one line, and quoted if it has to be.
std::string AsTextCell(std::string_view text) {
  constexpr std::string_view kEscapedReturn = "_x000D_";
  const bool quoted = text.find('"') != std::string_view::npos;
  std::string cell;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (text.substr(at).starts_with(kEscapedReturn)) {
      at += kEscapedReturn.size() - 1;
    } else {
      cell.append(c == '"' ? 2 : 1, c == '\t' || c == '\n' || c == '\r' ? ' ' : c);
    }
  }
  return quoted ? '"' + cell + '"' : cell;
}

// Joins the runs of a rich string, without its phonetic guides.
class RichText {
 public:
  void Open(std::string_view element) { phonetic_ = phonetic_ || element == "rPh"; }
  void Close(std::string_view element, std::string_view text) {
    if (element == "t" && !phonetic_) text_ += text;
    if (element == "rPh") phonetic_ = false;
  }
  std::string Take() { return AsTextCell(std::exchange(text_, {})); }

 private:
  std::string text_;
  bool phonetic_ = false;
};

// What the cells of all sheets refer to.
struct Workbook {
  // The name and part of each visible worksheet.
  std::vector<std::pair<std::string, std::string>> sheets;
  std::vector<std::string> strings;
  std::vector<bool> style_is_date;
  double first_day = 0;
};

void ReadStrings(ZippedXml& zip, const std::string& part, Workbook& book) {
  RichText rich;
  zip.Visit(part, {[&](const XmlElement& element) { rich.Open(element.name); },
                   [&](std::string_view name, std::string_view text) {
                     rich.Close(name, text);
                     if (name == "si") book.strings.push_back(rich.Take());
                   }});
}

void ReadStyles(ZippedXml& zip, const std::string& part, Workbook& book) {
  std::map<std::size_t, bool> custom;
  bool of_cells = false;
  zip.Visit(
      part, {[&](const XmlElement& element) {
        const std::size_t id = ParseIndex(element.Attribute("numFmtId")).value_or(0);
        if (element.name == "numFmt") custom[id] = IsDateFormat(element.Attribute("formatCode"));
        if (element.name.ends_with("Xfs")) of_cells = element.name == "cellXfs";
        if (element.name == "xf" && of_cells) {
          book.style_is_date.push_back(custom.contains(id) ? custom[id] : IsBuiltInDateFormat(id));
        }
      }});
}

Workbook ReadWorkbook(ZippedXml& zip) {
  std::map<std::string, std::string, std::less<>> worksheets;
  std::string strings;
  std::string styles;
  zip.Visit("xl/_rels/workbook.xml.rels", {[&](const XmlElement& element) {
              const std::string target(element.Attribute("Target"));
              const std::string part = target.starts_with('/') ? target.substr(1) : "xl/" + target;
              const std::string_view type = element.Attribute("Type");
              if (type.ends_with("/worksheet")) worksheets.emplace(element.Attribute("Id"), part);
              if (type.ends_with("/sharedStrings")) strings = part;
              if (type.ends_with("/styles")) styles = part;
            }});
  Workbook book;
  zip.Visit("xl/workbook.xml", {[&](const XmlElement& element) {
              if (IsTrue(element.Attribute("date1904"))) book.first_day = 1462;
              const auto part = worksheets.find(element.Attribute("id"));
              const std::string_view state = element.Attribute("state");
              if (element.name == "sheet" && part != worksheets.end() &&
                  (state.empty() || state == "visible")) {
                book.sheets.emplace_back(element.Attribute("name"), part->second);
              }
            }});
  if (zip.Has(strings)) ReadStrings(zip, strings, book);
  if (zip.Has(styles)) ReadStyles(zip, styles, book);
  return book;
}

// A sheet's filled cells. Its stored dimension is often wrong, and is not used.
class SheetCells {
 public:
  SheetCells(ZippedXml& zip, const Workbook& book, std::size_t sheet, const std::string& file)
      : zip_(zip),
        book_(book),
        name_(book.sheets[sheet].first),
        place_(fmt::format("{}, sheet {}", file, Quoted(name_))) {
    zip.Visit(book.sheets[sheet].second,
              {[this](const XmlElement& element) { Open(element); },
               [this](std::string_view name, std::string_view text) { Close(name, text); }});
  }

  const std::string& name() const { return name_; }
  bool empty() const { return rows_.empty(); }
  // Unlike a sheet of notes or labels.
  bool holds_measurements() const { return numbers_ >= 4 && 4 * numbers_ >= filled_; }

  // Every row gets as many cells as the widest.
  Sheet ToSheet() const {
    if (!merged_rows_.empty()) {
      throw Error(fmt::format("{}: the cells {} are merged; unmerge them and fill in each", place_,
                              Quoted(merged_rows_)));
    }
    zip_.Spend(rows_.size() * width_);
    Sheet sheet{place_};
    std::size_t line = 0;
    std::size_t start = 0;
    for (const Row& row : rows_) {
      const std::size_t gap = row.number - line - 1;
      const std::size_t length = gap + (row.end - start) + (width_ - row.cells) + 1;
      char* out = std::fill_n(sheet.text.Reserve(length).data(), gap, '\n');
      out = std::copy_n(text_.data() + start, row.end - start, out);
      *std::fill_n(out, width_ - row.cells, '\t') = '\n';
      sheet.text.Commit(length);
      line = row.number;
      start = row.end;
    }
    return sheet;
  }

 private:
  struct Row {
    std::size_t number = 0;
    std::size_t cells = 0;
    std::size_t end = 0;
  };

  struct Cell {
    std::string type;
    std::string value;
    bool date = false;
    bool formula = false;
  };

  [[noreturn]] void Fail(std::string_view problem) const {
    throw Error(
        fmt::format("{}, cell {}{}: {}", place_, ColumnLetters(column_ - 1), row_, problem));
  }

  void Open(const XmlElement& element) {
    if (element.name == "c") {
      OpenCell(element);
    } else if (element.name == "row") {
      row_ = ParseIndex(element.Attribute("r")).value_or(row_ + 1);
      column_ = 0;
    } else if (element.name == "mergeCell") {
      NoticeMerge(element.Attribute("ref"));
    } else {
      cell_.formula = cell_.formula || element.name == "f";
      rich_.Open(element.name);
    }
  }

  // Only the first of merged cells has the value, so a label merged down a column would be lost
  // for the other rows. A title is merged across columns.
  void NoticeMerge(std::string_view range) {
    const auto letters = [](std::string_view cell) {
      return cell.substr(0, cell.find_first_of("0123456789"));
    };
    const std::size_t colon = range.find(':');
    if (colon != std::string_view::npos && letters(range) == letters(range.substr(colon + 1))) {
      merged_rows_ = range;
    }
  }

  void OpenCell(const XmlElement& element) {
    std::size_t column = 0;
    for (const char c : element.Attribute("r").substr(0, 4)) {
      if (IsLetter(c)) column = 26 * column + (ToLower(c) - 'a' + 1);
    }
    column_ = column > 0 ? column : column_ + 1;
    const std::size_t style = ParseIndex(element.Attribute("s")).value_or(0);
    cell_ = {.type = std::string(element.Attribute("t")),
             .date = style < book_.style_is_date.size() && book_.style_is_date[style]};
  }

  void Close(std::string_view name, std::string_view text) {
    if (name == "v") {
      cell_.value = text;
    } else if (name == "c") {
      Append(CellText());
    } else {
      rich_.Close(name, text);
    }
  }

  std::string CellText() {
    const std::string& value = cell_.value;
    if (cell_.type == "inlineStr") return rich_.Take();
    if (value.empty()) {
      if (!cell_.formula || cell_.type == "str") return {};
      Fail("the formula has no stored result; open the workbook in Excel and save it");
    }
    if (cell_.type == "s") {
      const std::size_t index = ParseIndex(value).value_or(book_.strings.size());
      if (index >= book_.strings.size()) Fail("its text is absent; save the workbook again");
      return book_.strings[index];
    }
    if (cell_.type == "b") return IsTrue(value) ? "TRUE" : "FALSE";
    if (cell_.type == "d") return AsTextCell(value.substr(0, value.find('T')));
    const std::optional<double> number = ParseNumber(value, '.');
    if (!number || !(cell_.type.empty() || cell_.type == "n")) return AsTextCell(value);
    if (cell_.date) return SpellDate(book_.first_day + *number);
    ++numbers_;
    // As Excel shows it: a sample named 1.1 is stored as 1.1000000000000001.
    return fmt::format("{}", *number);
  }

  void Append(const std::string& cell) {
    if (cell.empty()) return;
    const Row last = rows_.empty() ? Row{} : rows_.back();
    if (row_ == 0 || row_ > kSheetRows || column_ > kSheetColumns ||
        std::pair(row_, column_) <= std::pair(last.number, last.cells)) {
      Fail("it is stored out of order or lies outside the sheet; save the workbook again");
    }
    if (row_ > last.number) rows_.push_back({.number = row_, .cells = 1});
    Row& row = rows_.back();
    zip_.Spend(column_ - row.cells + cell.size());
    text_.append(column_ - row.cells, '\t') += cell;
    row.cells = column_;
    row.end = text_.size();
    width_ = std::max(width_, column_);
    ++filled_;
  }

  ZippedXml& zip_;
  const Workbook& book_;
  std::string name_;
  std::string place_;
  // The cell that is being read, counted from 1.
  std::size_t row_ = 0;
  std::size_t column_ = 0;
  Cell cell_;
  RichText rich_;
  std::string text_;
  std::vector<Row> rows_;
  std::string merged_rows_;
  std::size_t width_ = 0;
  std::size_t filled_ = 0;
  std::size_t numbers_ = 0;
};

// QuantStudio puts its Ct values in "Results", beside sheets of curves and settings.
std::optional<std::size_t> FindQpcrResults(const Workbook& book) {
  std::optional<std::size_t> results;
  bool from_instrument = false;
  for (std::size_t sheet = 0; sheet < book.sheets.size(); ++sheet) {
    const std::string& name = book.sheets[sheet].first;
    if (name == "Results") results = sheet;
    from_instrument = from_instrument || name == "Sample Setup" || name == "Amplification Data" ||
                      name.starts_with("Multicomponent") || name.starts_with("Melt Curve");
  }
  return from_instrument ? results : std::nullopt;
}

}  // namespace

Sheet ReadSheet(std::string_view workbook, const std::string& file) {
  ZippedXml zip(workbook, file);
  if (!zip.Has("xl/workbook.xml")) {
    throw Error(fmt::format(
        "{} is a zip file but no xlsx workbook; unpack it, or save it as xlsx or CSV", file));
  }
  const Workbook book = ReadWorkbook(zip);
  if (const auto results = FindQpcrResults(book)) {
    return SheetCells(zip, book, *results, file).ToSheet();
  }
  std::vector<SheetCells> sheets;
  std::vector<std::string> filled;
  std::vector<std::string> measured;
  std::size_t chosen = 0;
  for (std::size_t index = 0; index < book.sheets.size() && measured.size() < 2; ++index) {
    const SheetCells& sheet = sheets.emplace_back(zip, book, index, file);
    if (sheet.empty()) continue;
    if (measured.empty()) chosen = index;
    filled.push_back(Quoted(sheet.name()));
    if (sheet.holds_measurements()) measured.push_back(filled.back());
  }
  if (filled.empty()) {
    throw Error(fmt::format("{} has no visible sheet with content; check the file", file));
  }
  if (filled.size() > 1 && measured.size() != 1) {
    throw Error(fmt::format(
        "{}: cannot tell which sheet to read, of {}; hide the others, or save it as its own file",
        file, Sample(measured.empty() ? filled : measured)));
  }
  Sheet sheet = sheets[chosen].ToSheet();
  if (filled.size() > 1) {
    sheet.notes.push_back(fmt::format("read the sheet {}, the only table of numbers among {}",
                                      measured[0], Sample(filled)));
  }
  return sheet;
}

std::string ColumnLetters(std::size_t column) {
  return (column < 26 ? "" : ColumnLetters(column / 26 - 1)) + static_cast<char>('A' + column % 26);
}

}  // namespace silenced
