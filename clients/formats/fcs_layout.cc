#include "clients/formats/fcs_layout.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>

#include "clients/formats/names.h"
#include "clients/formats/numbers.h"
#include "core/data/error.h"
#include "core/data/text.h"

namespace silenced {
namespace {

constexpr std::size_t kHeaderBytes = 58;
constexpr std::size_t kReadBytes = std::size_t{1} << 16;
constexpr std::size_t kMostTextBytes = std::size_t{32} << 20;
constexpr std::size_t kMostEvents = 20'000'000;

std::string Trimmed(std::string_view text) {
  constexpr std::string_view kPadding(" \t\r\n\0", 5);
  text.remove_prefix(std::min(text.find_first_not_of(kPadding), text.size()));
  return std::string(text.substr(0, text.find_last_not_of(kPadding) + 1));
}

// The offsets of a segment's first and last byte. Zeros stand for none.
struct Offsets {
  std::size_t first = 0;
  std::size_t last = 0;

  std::size_t size() const { return first == 0 || last < first ? 0 : last - first + 1; }
};

class LayoutReader {
 public:
  explicit LayoutReader(const std::filesystem::path& path)
      : path_(path),
        header_(FcsSegment(path, "HEADER", 0, kHeaderBytes).Take(kHeaderBytes)),
        version_(header_.substr(3, 3)) {
    if (version_ < "2.0" || version_ > "3.1") {
      Fail("HEADER", fmt::format("FCS {} is not read; export it as FCS 2.0 to 3.1", version_));
    }
    const Offsets primary = HeaderOffsets(10);
    if (primary.first < kHeaderBytes || primary.size() == 0)
      FailDamaged("HEADER", "it has no TEXT");
    const std::string text = ReadTextSegment(primary);
    AddKeywords(text);
    const Offsets more{Whole("$BEGINSTEXT", 0), Whole("$ENDSTEXT", 0)};
    if (more.size() <= 1) return;
    // Some instruments keep other things there.
    if (const std::string supplement = ReadTextSegment(more); supplement[0] == text[0]) {
      AddKeywords(supplement);
    }
  }

  FcsLayout Read(std::size_t max_channels) {
    if (const std::string* mode = Find("$MODE"); mode != nullptr && Simplified(*mode) != "l") {
      Fail("$MODE", "it holds histograms, not events; export it in list mode");
    }
    const std::size_t channels = Whole("$PAR");
    if (channels == 0 || channels > max_channels) {
      FailDamaged("$PAR",
                  fmt::format("{} is not 1 to {}", channels, Count(max_channels, "channel")));
    }
    for (std::size_t n = 1; n <= channels; ++n) layout_.channels.push_back(ReadChannel(n));
    if (layout_.channels[0].type != FcsChannel::Type::kText) ReadByteOrder();
    PlaceData();
    if (Whole("$NEXTDATA", 0) != 0) {
      layout_.notes.emplace_back("it holds several data sets, and only the first is read");
    }
    if (Find("$SPILLOVER") || Find("SPILL") || Find("$SPILL") || Find("$COMP")) {
      layout_.notes.emplace_back("its spillover matrix is not applied");
    }
    return std::move(layout_);
  }

 private:
  [[noreturn]] void Fail(std::string_view place, std::string_view problem) const {
    throw Error(fmt::format("{}, {}: {}", path_.string(), place, problem));
  }

  [[noreturn]] void FailDamaged(std::string_view place, std::string_view problem) const {
    Fail(place, fmt::format("{}; copy or export the file again", problem));
  }

  double ToNumber(std::string_view place, std::string_view text) const {
    const std::optional<double> number = ParseNumber(Trimmed(text), '.');
    if (number && *number >= 0) return *number;
    FailDamaged(place, fmt::format("{} is not a number of zero or more", Quoted(text)));
  }

  std::size_t ToWhole(std::string_view place, std::string_view text) const {
    const double number = Trimmed(text).empty() ? 0 : ToNumber(place, text);
    if (number < 1e15 && number == std::floor(number)) return static_cast<std::size_t>(number);
    FailDamaged(place, fmt::format("{} is not a possible count", Quoted(text)));
  }

  Offsets HeaderOffsets(std::size_t at) const {
    return {ToWhole("HEADER", header_.substr(at, 8)), ToWhole("HEADER", header_.substr(at + 8, 8))};
  }

  std::string ReadTextSegment(Offsets offsets) const {
    if (offsets.size() > kMostTextBytes) {
      FailDamaged("TEXT", fmt::format("it is over the limit of {}", Bytes(kMostTextBytes)));
    }
    return std::string(
        FcsSegment(path_, "TEXT", offsets.first, offsets.size()).Take(offsets.size()));
  }

  // Within a value, a doubled delimiter stands for itself. Right after a keyword it is taken for an
  // empty value, which the standard forbids and instruments write.
  void AddKeywords(std::string_view text) {
    const char delimiter = text[0];
    for (std::size_t at = 1, end = 0; (end = text.find(delimiter, at)) != std::string_view::npos;
         ++at) {
      std::string keyword = Trimmed(text.substr(at, end - at));
      for (char& c : keyword) c = IsLetter(c) ? static_cast<char>(ToLower(c) - 'a' + 'A') : c;
      std::string value;
      for (at = end + 1; at < text.size(); value += text[at++]) {
        if (text[at] != delimiter) continue;
        if (value.empty() || at + 1 == text.size() || text[at + 1] != delimiter) break;
        ++at;
      }
      if (value = Trimmed(value); !value.empty()) keywords_.emplace(keyword, value);
    }
  }

  const std::string* Find(const std::string& keyword) const {
    const auto found = keywords_.find(keyword);
    return found == keywords_.end() ? nullptr : &found->second;
  }

  const std::string& Required(const std::string& keyword) const {
    const std::string* value = Find(keyword);
    if (value == nullptr) FailDamaged("TEXT", fmt::format("the keyword {} is missing", keyword));
    return *value;
  }

  std::size_t Whole(const std::string& keyword, std::optional<std::size_t> fallback = {}) const {
    return fallback && !Find(keyword) ? *fallback : ToWhole(keyword, Required(keyword));
  }

  void ReadByteOrder() {
    const std::string order = Simplified(Required("$BYTEORD"));
    layout_.big_endian = std::string_view("87654321").ends_with(order);
    if (order.empty() ||
        (!layout_.big_endian && !std::string_view("12345678").starts_with(order))) {
      Fail("$BYTEORD", fmt::format("the order {} is not read; export the file as FCS 3.1",
                                   Quoted(Required("$BYTEORD"))));
    }
  }

  FcsChannel ReadChannel(std::size_t n) {
    using Type = FcsChannel::Type;
    const std::string prefix = fmt::format("$P{}", n);
    const std::string* name = Find(prefix + "N") ? Find(prefix + "N") : Find(prefix + "S");
    FcsChannel channel{.name = name != nullptr ? *name : prefix.substr(1)};
    const std::string type = Simplified(Required("$DATATYPE"));
    const bool delimited = type == "a" && Required(prefix + "B") == "*";
    const std::size_t width = delimited ? 0 : Whole(prefix + "B");
    channel.bytes = type == "a" ? width : width / 8;
    if (type == "a" && (delimited || (width > 0 && width <= 64))) {
      channel.type = Type::kText;
    } else if ((type == "f" && width == 32) || (type == "d" && width == 64)) {
      channel.type = type == "f" ? Type::kFloat : Type::kDouble;
    } else if (type == "i" && width > 0 && width <= 64 && width % 8 == 0) {
      const double range = std::ceil(ToNumber(prefix + "R", Required(prefix + "R")));
      if (range > 0 && range < 0x1p63) {
        channel.mask = std::bit_ceil(static_cast<std::uint64_t>(range)) - 1;
      }
    } else {
      Fail(prefix + "B", fmt::format("values of $DATATYPE {} and width {} are not read; export the "
                                     "file as FCS 3.1 with floating-point values",
                                     Quoted(Required("$DATATYPE")), width));
    }
    if (n > 1 && delimited != (layout_.channels[0].bytes == 0)) {
      FailDamaged(prefix + "B", "only some channels are delimited");
    }
    ReadAmplification(prefix, channel);
    return channel;
  }

  void ReadAmplification(const std::string& prefix, FcsChannel& channel) const {
    const std::string* exponent = Find(prefix + "E");
    // From 3.1 on, floating-point values are linear by definition.
    const bool linear = version_ == "3.1" && (channel.type == FcsChannel::Type::kFloat ||
                                              channel.type == FcsChannel::Type::kDouble);
    const std::size_t comma = exponent != nullptr ? exponent->find(',') : 0;
    const double decades =
        exponent == nullptr || linear ? 0 : ToNumber(prefix + "E", exponent->substr(0, comma));
    if (decades > 0) {
      const double range = ToNumber(prefix + "R", Required(prefix + "R"));
      if (range == 0) FailDamaged(prefix + "R", "a logarithmic channel has no range");
      channel.decades_per_step = decades / range;
      // The standard says to read the common "4,0" as "4,1".
      const double lowest = ToNumber(prefix + "E", exponent->substr(comma + 1));
      if (lowest > 0 && comma != std::string::npos) channel.scale = lowest;
    } else if (const std::string* text = Find(prefix + "G"); text && !IsMissing(*text)) {
      if (const double gain = ToNumber(prefix + "G", *text); gain > 0) channel.scale = 1 / gain;
    }
  }

  // HEADER has no room for large offsets, and many writers put the last byte one too far or near.
  void PlaceData() {
    std::size_t event_bytes = 0;
    for (const FcsChannel& channel : layout_.channels) event_bytes += channel.bytes;
    const Offsets in_header = HeaderOffsets(26);
    const Offsets in_text{Whole("$BEGINDATA", 0), Whole("$ENDDATA", 0)};
    Offsets data = in_text.size() > 0 ? in_text : in_header;
    if (Find("$TOT")) {
      layout_.events = Whole("$TOT");
    } else if (event_bytes > 0) {
      layout_.events = (data.size() + (event_bytes > 1 ? 1 : 0)) / event_bytes;
    }
    if (layout_.events == 0) Fail("$TOT", "it holds no events; leave the file out");
    if (layout_.events.value_or(data.size() / layout_.channels.size() / 2) > kMostEvents) {
      Fail("$TOT", fmt::format("the events are over the limit of {}; gate or split the file",
                               Count(kMostEvents, "event")));
    }
    const std::size_t needed = layout_.events.value_or(0) * event_bytes;
    const auto fits = [&](Offsets offsets) {
      if (offsets.first < kHeaderBytes || offsets.size() == 0) return false;
      return event_bytes == 0 || (offsets.size() + 1 >= needed &&
                                  offsets.size() < needed + std::max<std::size_t>(event_bytes, 2));
    };
    if (fits(in_header) && fits(in_text) && in_header.first != in_text.first) {
      FailDamaged("$BEGINDATA", fmt::format("DATA starts at byte {}, but at {} according to HEADER",
                                            in_text.first, in_header.first));
    }
    if (!fits(data) && fits(in_header)) data = in_header;
    if (!fits(data)) {
      FailDamaged("DATA", fmt::format("bytes {} to {} do not match {} of {}", data.first, data.last,
                                      Count(layout_.events.value_or(0), "event"),
                                      Count(event_bytes, "byte")));
    }
    layout_.data_begin = data.first;
    layout_.data_size = event_bytes > 0 ? needed : data.size();
  }

  std::filesystem::path path_;
  std::string header_;
  std::string version_;
  std::map<std::string, std::string> keywords_;
  FcsLayout layout_;
};

}  // namespace

FcsSegment::FcsSegment(const std::filesystem::path& path, std::string_view name, std::size_t begin,
                       std::size_t size)
    : place_(fmt::format("{}, {}", path.string(), name)), stream_(path), end_(begin + size) {
  while (offset_ < begin) Take(std::min(begin - offset_, kReadBytes));
}

void FcsSegment::Refill(std::size_t bytes) {
  buffer_.erase(0, taken_);
  taken_ = 0;
  const std::size_t kept = buffer_.size();
  buffer_.resize(std::max(bytes, kReadBytes));
  buffer_.resize(kept + stream_.Read(std::span(buffer_).subspan(kept)));
  if (buffer_.size() >= bytes) return;
  throw Error(fmt::format("{}: the file is cut short at byte {} of at least {}; copy it again",
                          place_, offset_ + buffer_.size(), end_));
}

FcsLayout ReadFcsLayout(const std::filesystem::path& path, std::size_t max_channels) {
  return LayoutReader(path).Read(max_channels);
}

}  // namespace silenced
