#include "clients/cli/when.h"

#include <fmt/core.h>

#include <ctime>
#include <limits>
#include <map>
#include <optional>

#include "clients/cli/arguments.h"
#include "core/data/error.h"
#include "core/data/text.h"

namespace silenced {
namespace {

// The last second of the day, minute or second that `text` names.
std::optional<std::time_t> ParseDate(std::string text) {
  const bool utc = text.ends_with('Z');
  if (utc) text.pop_back();
  if (text.size() > 10 && text[10] == ' ') text[10] = 'T';
  for (const char* format : {"%F", "%FT%R", "%FT%T"}) {
    std::tm time{.tm_sec = 59, .tm_min = 59, .tm_hour = 23, .tm_isdst = -1};
    const char* end = strptime(text.c_str(), format, &time);
    if (end == nullptr || *end != '\0' || text.find('-') != 4) continue;
    const int day = time.tm_mday;
    const std::time_t seconds = utc ? timegm(&time) : std::mktime(&time);
    if (time.tm_mday == day) return seconds;
  }
  return std::nullopt;
}

}  // namespace

v1::When ParseWhen(const std::string& text) {
  const std::map<std::string, std::int64_t> units = {
      {"s", 1}, {"m", 60}, {"h", 3600}, {"d", 86'400}, {"w", 604'800}};
  const std::size_t digits = text.find_first_not_of("0123456789");
  v1::When when;
  std::optional<std::time_t> second;
  if (text == "now") return when;
  if (digits == std::string::npos) {
    when.set_revision(ParseCount(text, std::numeric_limits<std::uint64_t>::max()));
  } else if (digits == 0) {
    when.set_pin(text);
  } else if (const auto unit = units.find(text.substr(digits)); unit != units.end()) {
    const auto count = static_cast<std::int64_t>(ParseCount(text.substr(0, digits), 1'000'000'000));
    second = std::time(nullptr) - count * unit->second;
  } else if (second = ParseDate(text); !second) {
    throw Error(Quoted(text) +
                " is not a revision, a pin, an age such as 7d, or a date such as "
                "2027-01-31 or 2027-01-31T14:05");
  }
  if (second) when.set_unix_milliseconds(*second * 1000 + 999);
  return when;
}

std::vector<Column> RevisionColumns(const std::vector<v1::Revision>& revisions) {
  std::vector<Column> table{{"revision"}, {"time"}, {"sequence"}, {"experiments"}};
  for (const v1::Revision& revision : revisions) {
    table[0].numbers.push_back(static_cast<double>(revision.revision()));
    table[1].texts.push_back(UtcTime(revision.unix_milliseconds()));
    table[2].numbers.push_back(static_cast<double>(revision.sequence()));
    table[3].numbers.push_back(static_cast<double>(revision.experiments()));
  }
  return table;
}

std::string DescribeRevision(const v1::Revision& revision) {
  return fmt::format("revision {} ({}, {})", revision.revision(),
                     UtcTime(revision.unix_milliseconds()),
                     Count(revision.experiments(), "experiment"));
}

}  // namespace silenced
