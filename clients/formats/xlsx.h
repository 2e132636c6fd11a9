// Excel workbooks (ECMA-376). A sheet becomes tab-separated text, so that tables, qPCR exports,
// sample sheets and gene lists follow the same rules in a workbook as in a text file.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "clients/formats/file_bytes.h"

namespace silenced {

struct Sheet {
  // What messages call it: "counts.xlsx, sheet 'Liver'".
  std::string place;
  // Line N is row N. Dates are spelled out, as "2021-03-01".
  GrowingBytes text;
  std::vector<std::string> notes;
};

// The sheet that holds the workbook's data. Throws if several could.
Sheet ReadSheet(std::string_view workbook, const std::string& file);

// "A" for 0, "AA" for 26.
std::string ColumnLetters(std::size_t column);

}  // namespace silenced
