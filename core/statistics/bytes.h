// Saved state is a stream of bytes, read back in the pieces in which it was written.
#pragma once

#include <cstddef>
#include <functional>
#include <span>

namespace silenced {

using ByteSink = std::function<void(std::span<const std::byte>)>;
using ByteSource = std::function<void(std::span<std::byte>)>;

template <typename Plain>
void WriteValue(const ByteSink& write, const Plain& value) {
  write(std::as_bytes(std::span(&value, 1)));
}

template <typename Plain>
Plain ReadValue(const ByteSource& read) {
  Plain value{};
  read(std::as_writable_bytes(std::span(&value, 1)));
  return value;
}

}  // namespace silenced
