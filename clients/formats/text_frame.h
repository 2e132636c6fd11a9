#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "clients/formats/text_file.h"

namespace silenced {

// The rectangle of cells in a delimited text file, without its titles and comments.
struct TextFrame {
  char separator = '\t';
  // Only a table of names and one column of values may have none.
  std::optional<Line> header_line;
  // One heading a column.
  std::vector<std::string> header;
  // Whether the header leaves out the first column, as R's does.
  bool short_header = false;
  // Never empty. Each has a cell for every column.
  std::span<const Line> rows;
  std::vector<std::string> notes;
};

// Throws for a file with no header, no rows or a ragged row.
TextFrame FindFrame(const TextFile& file);

}  // namespace silenced
