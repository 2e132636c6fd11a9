// Cells as numbers.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace silenced {

// Whether the cell is empty or a usual spelling of missing, in any letter case.
bool IsMissing(std::string_view cell);

// The finite number that is the whole cell, with `decimal_mark` before its fraction.
std::optional<double> ParseNumber(std::string_view cell, char decimal_mark);

// Whether it is a number with either decimal mark.
bool IsNumber(std::string_view cell);

// Whether it is neither a number nor missing.
bool IsText(std::string_view cell);

// Whether it is only digits.
bool IsInteger(std::string_view cell);

// The whole number that is the whole cell, if it is only digits and fits.
std::optional<std::size_t> ParseIndex(std::string_view cell);

// Whether `mark` could be separating thousands in it: "1,234" but not "0,123" or "1,23".
bool MayGroupThousands(std::string_view cell, char mark);

// Why ParseNumber refuses the cell, and the remedy: "is not a number; ...".
std::string ExplainNotNumber(std::string_view cell, char decimal_mark);

}  // namespace silenced
