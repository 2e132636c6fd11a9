// Most cells are short decimals of varying length, on which a loop over digits mispredicts its
// exit. This parser takes eight bytes at a time and has no such loop.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace silenced {

struct DigitRun {
  std::uint64_t value = 0;
  unsigned length = 0;
};

// The digits that start `text`, at most seven.
inline DigitRun ReadDigitRun(const char* text) {
  static_assert(std::endian::native == std::endian::little);
  constexpr std::uint64_t kOnes = 0x0101010101010101;
  std::uint64_t word = 0;
  std::memcpy(&word, text, sizeof word);
  word ^= kOnes * '0';
  // A byte above 9 gets its top bit set.
  const std::uint64_t others = ((word + kOnes * 0x76) | word) & (kOnes * 0x80);
  const auto length = static_cast<unsigned>(std::countr_zero(others | std::uint64_t{1} << 63)) / 8;
  // Pads with leading zeros, then joins neighbouring digits into pairs, fours and the whole.
  word = word << 8 << (56 - 8 * length);
  word = (word * 10 + (word >> 8)) & 0x00ff00ff00ff00ff;
  word = (word * 100 + (word >> 16)) & 0x0000ffff0000ffff;
  return {(word * 10000 + (word >> 32)) & 0xffffffff, length};
}

// Parses the longest start of `text` that is an optional '-', one to seven digits, and optionally
// the mark and up to seven more. Returns its length, or 0. Looks at up to 17 bytes, wherever the
// cell ends. Both sides of the division are exact, so the value is correctly rounded.
inline std::size_t ParseShortDecimal(const char* text, char decimal_mark, double& value) {
  static constexpr std::array<std::uint64_t, 8> kPowers = {1,      10,      100,       1'000,
                                                           10'000, 100'000, 1'000'000, 10'000'000};
  const std::size_t sign = text[0] == '-' ? 1 : 0;
  const DigitRun whole = ReadDigitRun(text + sign);
  if (whole.length == 0) return 0;
  std::size_t length = sign + whole.length;
  value = static_cast<double>(static_cast<std::int64_t>(whole.value));
  if (text[length] == decimal_mark) {
    const DigitRun fraction = ReadDigitRun(text + length + 1);
    const std::uint64_t scale = kPowers[fraction.length];
    value = static_cast<double>(static_cast<std::int64_t>(whole.value * scale + fraction.value)) /
            static_cast<double>(static_cast<std::int64_t>(scale));
    length += 1 + fraction.length;
  }
  value = std::bit_cast<double>(std::bit_cast<std::uint64_t>(value) | std::uint64_t{sign} << 63);
  return length;
}

}  // namespace silenced
