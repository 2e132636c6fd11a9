// Which column of an edge list holds what.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "clients/formats/text_file.h"

namespace silenced {

struct EdgeColumns {
  char separator = '\t';
  char decimal_mark = '.';
  // No row has more cells.
  std::size_t count = 0;
  std::size_t regulator = 0;
  std::size_t target = 1;
  // The score, or a gold standard's label.
  std::optional<std::size_t> value;
  std::optional<std::size_t> weight;
  // Without titles and header. Never empty.
  std::span<const Line> rows;
  std::vector<std::string> notes;
};

// Goes by the headings that tools use, and otherwise by position. Only `labels` may be words.
EdgeColumns FindEdgeColumns(const TextFile& file, bool labels);

}  // namespace silenced
