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

// A text file as lines, whatever their endings, or a workbook's sheet as tab-separated lines.
// Refuses a file that has no content.
class TextFile {
 public:
  explicit TextFile(const std::filesystem::path& path);

  const std::string& name() const { return name_; }
  bool is_sheet() const { return is_sheet_; }
  // Sentences for the user about how the file is read.
  const std::vector<std::string>& notes() const { return notes_; }
  // The work of one pass over the text, as ParallelFor counts it.
  std::size_t work() const { return bytes_.view().size() / 8; }

  // The lines that hold more than separators and are not comments. Never empty.
  std::span<const Line> lines() const { return lines_; }
  // The lines that start with '#'.
  std::span<const Line> comments() const { return comments_; }
  // The number of the last line, blank or not.
  std::size_t last_line() const { return last_line_; }

  // As Place, or for a sheet "counts.xlsx, sheet 'Liver', cell C7".
  std::string At(std::optional<std::size_t> line, std::optional<std::size_t> column) const;

  // Throws if the last line has no ending, which with the `evidence` shows that it is cut short.
  void RefuseOpenEnd(std::string_view evidence) const;

  // Throws an Error that starts with the place.
  [[noreturn]] void Fail(const Line& line, std::optional<std::size_t> column,
                         std::string_view problem) const;

 private:
  std::string name_;
  GrowingBytes bytes_;
  bool is_sheet_ = false;
  std::vector<std::string> notes_;
  std::vector<Line> lines_;
  std::vector<Line> comments_;
  std::size_t last_line_ = 0;
};

}  // namespace silenced
