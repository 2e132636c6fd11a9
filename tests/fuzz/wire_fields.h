// A protobuf message without its schema. With it, libFuzzer mutates requests field by field, since
// nearly every change of bytes would break a length and be refused unread.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace silenced::fuzz {

struct WireField {
  // The field's number and wire type.
  std::uint32_t tag = 0;
  // Whichever its type has.
  std::uint64_t number = 0;
  std::string bytes;
};

// Nothing if the bytes are no message.
std::optional<std::vector<WireField>> ParseFields(std::string_view message);

}  // namespace silenced::fuzz
