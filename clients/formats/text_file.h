#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "clients/formats/file_bytes.h"

namespace silenced {

struct Line {
  // Without its ending. A quoted cell can make it span several lines of the file.
  std::string_view text;
  // Counted from 1.
  std::size_t number = 0;
};

// "counts.csv, line 7, column 3", where `column` counts from 0.
std::string Place(std::string_view file, std::optional<std::size_t> line,
                  std::optional<std::size_t> column = {});

// A text file as lines, whatever their endings. Refuses a file that has no content.
class TextFile {
 public:
  explicit TextFile(const std::filesystem::path& path);

  const std::string& name() const { return name_; }
  std::size_t bytes() const { return bytes_.view().size(); }

  // The lines that hold more than separators and are not comments. Never empty.
  std::span<const Line> lines() const { return lines_; }
  // The lines that start with '#'.
  std::span<const Line> comments() const { return comments_; }
  // The number of the last line, blank or not.
  std::size_t last_line() const { return last_line_; }

  // Throws an Error that starts with the place.
  [[noreturn]] void Fail(const Line& line, std::optional<std::size_t> column,
                         std::string_view problem) const;

 private:
  std::string name_;
  GrowingBytes bytes_;
  std::vector<Line> lines_;
  std::vector<Line> comments_;
  std::size_t last_line_ = 0;
};

}  // namespace silenced
