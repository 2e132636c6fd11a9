#include "clients/formats/cells.h"

#include <algorithm>
#include <cstdint>
#include <map>

namespace silenced {
namespace {

constexpr std::string_view kNoBreakSpace = "\xc2\xa0";
constexpr std::size_t kSpreadLines = 32;

bool IsPadding(char c) { return c == ' ' || c == '\t'; }

std::string_view Trim(std::string_view text) {
  while (!text.empty()) {
    if (IsPadding(text.front())) {
      text.remove_prefix(1);
    } else if (IsPadding(text.back())) {
      text.remove_suffix(1);
    } else if (text.starts_with(kNoBreakSpace)) {
      text.remove_prefix(kNoBreakSpace.size());
    } else if (text.ends_with(kNoBreakSpace)) {
      text.remove_suffix(kNoBreakSpace.size());
    } else {
      break;
    }
  }
  return text;
}

// Counts in bytes, 16 or more to a vector instruction.
std::size_t CountByte(std::string_view text, char wanted) {
  constexpr std::size_t kRun = 240;
  std::size_t total = 0;
  for (std::size_t start = 0; start < text.size(); start += kRun) {
    std::uint8_t count = 0;
    for (const char c : text.substr(start, kRun)) count += c == wanted ? 1 : 0;
    total += count;
  }
  return total;
}

struct Mode {
  std::size_t value = 0;
  std::size_t count = 0;
};

Mode Commonest(const std::vector<std::size_t>& values) {
  std::map<std::size_t, std::size_t> counts;
  Mode mode;
  for (const std::size_t value : values) {
    if (++counts[value] >= mode.count) mode = {value, counts[value]};
  }
  return mode;
}

}  // namespace

std::string_view CellCursor::Next() {
  const auto cell_end = [&](std::size_t at) {
    while (!EndsAt(at) && !(separator_ == ' ' && rest_[at] == '\t')) ++at;
    return at;
  };
  std::size_t open = 0;
  while (!EndsAt(open) && IsPadding(rest_[open])) ++open;
  if (open < rest_.size() && rest_[open] == '"') {
    std::size_t close = rest_.find('"', open + 1);
    while (close != std::string_view::npos && rest_.substr(close).starts_with("\"\"")) {
      close = rest_.find('"', close + 2);
    }
    if (close != std::string_view::npos) {
      const std::size_t end = cell_end(close + 1);
      if (Trim(rest_.substr(close + 1, end - close - 1)).empty()) {
        const std::string_view cell = rest_.substr(open + 1, close - open - 1);
        Advance(end);
        return Trim(cell);
      }
    }
  }
  const std::string_view cell = rest_.substr(0, cell_end(open));
  Advance(cell.size());
  return Trim(cell);
}

std::string CellCursor::NextText() {
  std::string_view cell = Next();
  if (cell.size() > 2 && cell.front() == '\'' && cell.back() == '\'') {
    cell = cell.substr(1, cell.size() - 2);
  } else if (cell.starts_with('\'') && cell.find_first_of("=+-@") == 1) {
    cell.remove_prefix(1);  // It kept a spreadsheet from running a formula.
  }
  std::string text(cell);
  if (std::find(cell.begin(), cell.end(), '"') == cell.end()) return text;
  text.erase(
      std::unique(text.begin(), text.end(), [](char a, char b) { return a == '"' && b == a; }),
      text.end());
  return text;
}

Width Measure(std::string_view line, char separator) {
  CellCursor cursor(line, separator);
  Width width;
  // Beyond the last quote, counting separators is enough.
  const bool quoted = line.find('"') != std::string_view::npos;
  const std::size_t plain = quoted ? line.size() - line.rfind('"') - 1 : line.size();
  while (!cursor.done() && (separator == ' ' || cursor.rest().size() > plain)) {
    ++width.cells;
    if (!cursor.Next().empty()) width.filled = width.cells;
  }
  if (cursor.done()) return width;
  std::string_view rest = cursor.rest();
  width.cells += CountByte(rest, separator) + 1;
  std::size_t empty = 0;
  for (; !rest.empty() && (rest.back() == separator || IsPadding(rest.back()));
       rest.remove_suffix(1)) {
    if (rest.back() == separator) ++empty;
  }
  if (!rest.empty()) width.filled = width.cells - empty;
  return width;
}

std::vector<std::string> SplitCells(std::string_view line, char separator) {
  std::vector<std::string> cells;
  for (CellCursor cursor(line, separator); !cursor.done();) cells.push_back(cursor.NextText());
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

std::vector<Line> Spread(std::span<const Line> lines) {
  if (lines.size() <= kSpreadLines) return {lines.begin(), lines.end()};
  std::vector<Line> spread(kSpreadLines);
  for (std::size_t i = 0; i < kSpreadLines; ++i) {
    spread[i] = lines[i * (lines.size() - 1) / (kSpreadLines - 1)];
  }
  return spread;
}

Width UsualWidth(std::span<const Line> lines, char separator) {
  std::vector<std::size_t> cells;
  std::vector<std::size_t> filled;
  for (const Line& line : Spread(lines)) {
    const Width width = Measure(line.text, separator);
    cells.push_back(width.cells);
    filled.push_back(width.filled);
  }
  return {Commonest(cells).value, Commonest(filled).value};
}

char DetectSeparator(std::span<const Line> lines) {
  const std::vector<Line> spread = Spread(lines);
  char best = '\t';
  std::size_t best_score = 0;
  for (const char separator : {'\t', ';', ',', ' '}) {
    std::vector<std::size_t> widths;
    for (const Line& line : spread) {
      // Spaces beside another separator are padding.
      if (separator == ' ' && best_score > 0 &&
          (line.text.find(std::string{best, ' '}) != std::string_view::npos ||
           line.text.find(std::string{' ', best}) != std::string_view::npos)) {
        continue;
      }
      const Width width = Measure(line.text, separator);
      if (width.filled > 1) widths.push_back(width.cells);
    }
    if (2 * widths.size() < spread.size()) continue;
    // Names and numbers hold the other separators, but never a tab.
    if (separator == '\t') return separator;
    const std::size_t score = widths.size() + Commonest(widths).count;
    if (score > best_score) {
      best = separator;
      best_score = score;
    }
  }
  return best;
}

}  // namespace silenced
