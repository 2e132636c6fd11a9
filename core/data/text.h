// Names as users give them, and the phrases that messages are built from.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace silenced {

// "1 gene", "4,218 genes". The plural defaults to the noun with an "s".
std::string Count(std::size_t count, std::string_view noun, std::string_view plural = {});

// "a, b, c, d, e and 7 more".
std::string Sample(std::span<const std::string> names, std::size_t shown = 5);

// "512 MB", "1.6 GB".
std::string Bytes(std::size_t bytes);

// "2027-01-31T14:05:09Z".
std::string UtcTime(std::int64_t unix_milliseconds);

// `text` in single quotes, cut if long, with control characters shown as '?'.
std::string Quoted(std::string_view text);

// How many of `names` are among `known`, whatever their letter case.
std::size_t CountIgnoringCase(std::span<const std::string> names,
                              std::span<const std::string> known);

// Throws unless `name` has 1 to 1,000 bytes and no control character, which would break a line of
// an edge list or act on a terminal. `what` is, say, "gene name".
void CheckName(std::string_view name, std::string_view what);

}  // namespace silenced
