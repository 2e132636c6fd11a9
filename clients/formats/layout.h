// Which rows and columns of a table hold measurements, and which of the two are genes. It is
// judged from the names alone, never from the shape, and is the same for every format of table.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "clients/formats/reader.h"

namespace silenced {

// A rectangle of cells below a header.
struct Grid {
  std::filesystem::path path;
  // One heading a column.
  std::vector<std::string> header;
  // If not, the headings name no gene or experiment.
  bool has_header = true;
  std::size_t rows = 0;
  // The text of a column's cells. Mostly called for ascending columns.
  std::function<std::vector<std::string>(std::size_t column)> column;
  // Where a row, a column or their cell stands. A column alone stands in the header.
  std::function<std::string(std::optional<std::size_t> row, std::optional<std::size_t> column)>
      locate;
  // If there are any value columns, the format states the layout, and its genes are rows.
  std::size_t name_column = 0;
  std::vector<std::size_t> value_columns;
};

struct Layout {
  Axis genes_in = Axis::kRows;
  // The grid's rows and columns that hold measurements, ascending.
  std::vector<std::size_t> rows;
  std::vector<std::size_t> columns;
  // Complete but for the format.
  TableInfo info;
};

// Throws where the table has no measurements, bad names, too many genes or two readings.
Layout FindLayout(const Grid& grid, const ReadOptions& options);

}  // namespace silenced
