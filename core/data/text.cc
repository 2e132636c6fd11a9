#include "core/data/text.h"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <unordered_set>

#include "core/data/error.h"

namespace silenced {
namespace {

bool IsControl(char c) { return static_cast<unsigned char>(c) < 0x20 || c == 0x7f; }

bool ContinuesCharacter(char c) { return (static_cast<unsigned char>(c) & 0xc0) == 0x80; }

}  // namespace

std::string Count(std::size_t count, std::string_view noun, std::string_view plural) {
  if (count == 1) return fmt::format("1 {}", noun);
  if (!plural.empty()) return fmt::format("{} {}", fmt::group_digits(count), plural);
  return fmt::format("{} {}s", fmt::group_digits(count), noun);
}

std::string Sample(std::span<const std::string> names, std::size_t shown) {
  const auto first = names.first(std::min(shown, names.size()));
  std::string text = fmt::format("{}", fmt::join(first, ", "));
  if (names.size() > shown) {
    text += fmt::format(" and {} more", fmt::group_digits(names.size() - shown));
  }
  return text;
}

std::string Bytes(std::size_t bytes) {
  const auto value = static_cast<double>(bytes);
  if (value >= 1e9) return fmt::format("{:.1f} GB", value / 1e9);
  if (value >= 1e6) return fmt::format("{:.0f} MB", value / 1e6);
  return fmt::format("{:.0f} kB", value / 1e3);
}

std::string UtcTime(std::int64_t unix_milliseconds) {
  return fmt::format("{:%FT%TZ}", fmt::gmtime(std::time_t{unix_milliseconds / 1000}));
}

std::string Quoted(std::string_view text) {
  std::size_t length = std::min<std::size_t>(text.size(), 80);
  while (length > 0 && length < text.size() && ContinuesCharacter(text[length])) --length;
  std::string shown(text.substr(0, length));
  std::replace_if(shown.begin(), shown.end(), IsControl, '?');
  return fmt::format("'{}{}'", shown, length < text.size() ? "..." : "");
}

std::size_t CountIgnoringCase(std::span<const std::string> names,
                              std::span<const std::string> known) {
  const auto folded = [](std::string name) {
    for (char& c : name) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
    return name;
  };
  std::unordered_set<std::string> all;
  for (const std::string& name : known) all.insert(folded(name));
  return std::count_if(names.begin(), names.end(),
                       [&](const std::string& name) { return all.contains(folded(name)); });
}

void CheckName(std::string_view name, std::string_view what) {
  if (name.empty()) throw Error(fmt::format("an empty {} is not allowed; fill it in", what));
  if (name.size() > 1000) {
    throw Error(fmt::format("the {} {} is over 1,000 bytes long; shorten it", what, Quoted(name)));
  }
  if (std::any_of(name.begin(), name.end(), IsControl)) {
    throw Error(fmt::format("the {} {} holds a tab, line break or control character; remove it",
                            what, Quoted(name)));
  }
}

}  // namespace silenced
