// Lines as cells. The separator ' ' stands for any run of spaces and tabs.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "clients/formats/text_file.h"

namespace silenced {

// Walks over a line's cells. Past the last one, it gives empty cells.
class CellCursor {
 public:
  CellCursor(std::string_view line, char separator) : rest_(line), separator_(separator) {
    SkipRun();
  }

  bool done() const { return done_; }
  std::string_view rest() const { return rest_; }

  // The next cell, without padding and enclosing quotes.
  std::string_view Next();
  // The same, with doubled quotes made single.
  std::string NextText();

  void Skip(std::size_t cells) {
    for (; cells > 0; --cells) Next();
  }

  // Passes the next cell if a separator or the line's end comes after just `length` bytes.
  bool TakeCell(std::size_t length) {
    if (length > rest_.size() || !EndsAt(length)) return false;
    Advance(length);
    return true;
  }

 private:
  bool EndsAt(std::size_t length) const {
    return length == rest_.size() || rest_[length] == separator_;
  }
  void Advance(std::size_t length) {
    done_ = length == rest_.size();
    rest_.remove_prefix(done_ ? length : length + 1);
    SkipRun();
  }
  void SkipRun() {
    if (separator_ != ' ') return;
    while (rest_.starts_with(' ') || rest_.starts_with('\t')) rest_.remove_prefix(1);
    done_ = rest_.empty();
  }

  std::string_view rest_;
  char separator_;
  bool done_ = false;
};

struct Width {
  std::size_t cells = 0;
  // Up to the last cell that is not empty.
  std::size_t filled = 0;
};

Width Measure(std::string_view line, char separator);

// The cells up to the last that is not empty.
std::vector<std::string> SplitCells(std::string_view line, char separator);

// A few dozen lines spread from the first to the last.
std::vector<Line> Spread(std::span<const Line> lines);

// The commonest widths among a spread of the lines; of equally common ones, the later.
Width UsualWidth(std::span<const Line> lines, char separator);

// The separator that splits the lines most evenly; a tab if none splits half of them.
char DetectSeparator(std::span<const Line> lines);

}  // namespace silenced
