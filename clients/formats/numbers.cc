#include "clients/formats/numbers.h"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "clients/formats/names.h"

namespace silenced {
namespace {

constexpr std::string_view kMinusSign = "\xe2\x88\x92";
constexpr auto kMissingSpellings =
    std::to_array<std::string_view>({"na", "n/a", "n.a.", "#n/a", "#na", "<na>", "nan", "-nan",
                                     "null", "none", "missing", "\\n", ".", "-", "--", "?"});

// Infinite for "inf" and for overflow.
std::optional<double> ParseExtended(std::string_view cell, char decimal_mark) {
  const bool negative = cell.starts_with(kMinusSign);
  if (negative || cell.starts_with('+')) {
    cell.remove_prefix(negative ? kMinusSign.size() : 1);
    if (cell.starts_with('-')) return std::nullopt;
  }
  double value = 0;
  const char* end = cell.data() + cell.size();
  const auto result = fast_float::from_chars_advanced(
      cell.data(), end, value, fast_float::parse_options(fast_float::general, decimal_mark));
  if (result.ec == std::errc::invalid_argument || result.ptr != end || std::isnan(value)) {
    return std::nullopt;
  }
  if (result.ec != std::errc()) return HUGE_VAL;
  return negative ? -value : value;
}

// Whether it is digits in groups, as in "1,234.5", "1 234" or "1'234".
bool HasDigitGroups(std::string_view cell) {
  if (cell.starts_with('-')) cell.remove_prefix(1);
  return !cell.empty() && IsDigit(cell.front()) && IsDigit(cell.back()) &&
         cell.find_first_not_of("0123456789,.' _\xc2\xa0\xe2\x80\xaf\x99") ==
             std::string_view::npos;
}

}  // namespace

bool IsMissing(std::string_view cell) {
  return cell.empty() ||
         std::any_of(kMissingSpellings.begin(), kMissingSpellings.end(), [&](auto spelling) {
           return std::equal(cell.begin(), cell.end(), spelling.begin(), spelling.end(),
                             [](char a, char b) { return ToLower(a) == b; });
         });
}

std::optional<double> ParseNumber(std::string_view cell, char decimal_mark) {
  const std::optional<double> value = ParseExtended(cell, decimal_mark);
  return value && std::isfinite(*value) ? value : std::nullopt;
}

bool IsNumber(std::string_view cell) {
  if (cell.empty() || IsLetter(cell.front())) return false;
  return ParseNumber(cell, '.') || ParseNumber(cell, ',');
}

bool IsText(std::string_view cell) { return !IsNumber(cell) && !IsMissing(cell); }

bool IsInteger(std::string_view cell) {
  return !cell.empty() && std::all_of(cell.begin(), cell.end(), IsDigit);
}

std::optional<std::size_t> ParseIndex(std::string_view cell) {
  std::size_t index = 0;
  const auto [end, error] = std::from_chars(cell.begin(), cell.end(), index);
  return error == std::errc() && end == cell.end() ? std::optional(index) : std::nullopt;
}

bool MayGroupThousands(std::string_view cell, char mark) {
  if (cell.starts_with('-') || cell.starts_with('+')) cell.remove_prefix(1);
  if (cell.starts_with(kMinusSign)) cell.remove_prefix(kMinusSign.size());
  const std::size_t at = cell.find(mark);
  return at <= 3 && cell.size() == at + 4 && cell.front() != '0' && IsInteger(cell.substr(0, at)) &&
         IsInteger(cell.substr(at + 1));
}

std::string ExplainNotNumber(std::string_view cell, char decimal_mark) {
  if (ParseExtended(cell, decimal_mark)) {
    return "is infinite or too large; write a finite number, or NA if it is missing";
  }
  if (decimal_mark == '.' && MayGroupThousands(cell, ',')) {
    return "is ambiguous, as its comma may separate thousands or decimals; save the table with "
           "decimal points and no thousands separators";
  }
  if (HasDigitGroups(cell)) {
    return "has a thousands separator, or another decimal mark than the rest of the table; save "
           "the table with one decimal mark and no thousands separators";
  }
  return "is not a number; correct it, write NA if it is missing, or remove the row or column if "
         "it holds no measurements";
}

}  // namespace silenced
