#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "clients/formats/text_file.h"

namespace silenced {

// The rectangle of cells in a delimited text file, without its titles and comments.
struct TextFrame {
  char separator = '\t';
  // Unless a format states the layout, only names with one column of values may have none.
  std::optional<Line> header_line;
  // One heading a column.
  std::vector<std::string> header;
  // Whether the header leaves out the first column, as R's does.
  bool short_header = false;
  // Never empty. Each has a cell for every column.
  std::span<const Line> rows;
  std::vector<std::string> notes;

  // Set for a format that states its layout. Its genes are rows.
  std::string format;
  std::size_t name_column = 0;
  std::vector<std::size_t> value_columns;
  bool names_experiments = true;

  // States that each column from `first_value` on is an experiment.
  void State(std::string_view name, std::size_t first_value);
  // States that one column is the experiment, and that its heading does not name it.
  void StateMeasure(std::string_view name, std::size_t column);
};

// The comment just above the rows if it is their header, as in "#gene" and NumPy's "# G1 G2".
std::optional<Line> FindCommentedHeader(const TextFile& file, const Line& first, char separator);

// Throws for a file with no header, no rows or a ragged row.
TextFrame FindFrame(const TextFile& file);

// The frame of rows that a format has found for itself. Throws for a ragged one.
TextFrame FrameRows(const TextFile& file, char separator, std::optional<Line> header,
                    std::span<const Line> rows);

// For `evidence` that rows are absent. They may have been removed on purpose, so it is a warning,
// unless the file also stops within a line.
void DoubtCompleteness(const TextFile& file, std::string_view evidence, TextFrame& frame);

}  // namespace silenced
