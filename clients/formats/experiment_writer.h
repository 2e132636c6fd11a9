// Experiments out, as a table and a sample sheet that read back to the same experiments.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "core/data/experiment.h"

namespace silenced {

// The table has one experiment a row.
std::string TableHeader(std::span<const std::string> genes);
// `values` cover the first `measured` of the table's `genes` genes; the others are missing.
std::string TableRow(const std::string& id, ValuesView values, std::size_t measured,
                     std::size_t genes);

struct SheetRow {
  std::string id;
  Labels labels;
  // One for each further column.
  std::vector<std::string> further;
};

// Has the columns `id` and `batch`, then `further_columns`, then each label that some row has.
std::string SheetText(std::span<const SheetRow> rows,
                      std::span<const std::string> further_columns = {});

}  // namespace silenced
