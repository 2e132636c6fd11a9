#pragma once

#include <cstddef>
#include <string_view>

namespace silenced {

// About how much memory a Request takes once it is parsed: two bytes on the wire can become two
// hundred. Throws for one with too many parts, before any is made.
std::size_t ParsedBytes(std::string_view request);

}  // namespace silenced
