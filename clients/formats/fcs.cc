#include "clients/formats/fcs.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "clients/formats/fcs_layout.h"
#include "clients/formats/names.h"
#include "clients/formats/numbers.h"
#include "core/data/error.h"
#include "core/data/fingerprint.h"
#include "core/data/text.h"

namespace silenced {
namespace {

// What an event costs beside its values, in values.
constexpr std::size_t kEventOverhead = 16;
constexpr std::size_t kLongestNumber = 64;
// More of them at the end are space that a copy has reserved and not yet filled.
constexpr std::size_t kMostBlankEvents = 16;

double Decode(std::string_view bytes, const FcsChannel& channel, bool big_endian) {
  std::uint64_t bits = 0;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    bits = bits << 8 | static_cast<unsigned char>(bytes[big_endian ? i : bytes.size() - 1 - i]);
  }
  if (channel.type == FcsChannel::Type::kInteger) return static_cast<double>(bits & channel.mask);
  if (channel.type == FcsChannel::Type::kDouble) return std::bit_cast<double>(bits);
  return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
}

double Linearise(double stored, const FcsChannel& channel) {
  const bool linear = channel.decades_per_step == 0;
  return channel.scale * (linear ? stored : std::pow(10.0, channel.decades_per_step * stored));
}

// The next delimited value; empty at the segment's end.
std::string TakeWord(FcsSegment& data) {
  std::string word;
  while (data.left() > 0 && word.size() <= kLongestNumber) {
    const char c = data.Take(1)[0];
    if (std::string_view(" \t,\r\n").find(c) == std::string_view::npos) {
      word += c;
    } else if (!word.empty()) {
      break;
    }
  }
  return word;
}

class FcsReader : public Reader {
 public:
  FcsReader(const std::filesystem::path& path, const ReadOptions& options)
      : path_(path),
        layout_(ReadFcsLayout(path, options.max_genes)),
        stored_(layout_.channels.size()) {
    info_.format = "FCS";
    info_.notes = layout_.notes;
    ChooseChannels();
    Survey();
    info_.notes.emplace_back("cytometry values usually need --transform asinh");
    Rewind();
  }

  const TableInfo& info() const override { return info_; }

  std::vector<Experiment> Next(std::size_t max_values) override {
    const std::size_t most = std::max<std::size_t>(max_values / (kept_.size() + kEventOverhead), 1);
    std::vector<Experiment> block(std::min(most, info_.experiments - event_));
    for (Experiment& event : block) {
      event.id = info_.ids[event_];
      if (!ReadEvent()) Fail({}, "the file changed while it was read");
      event.values.values.reserve(kept_.size());
      for (const std::size_t channel : kept_) {
        event.values.values.push_back(Linearise(stored_[channel], layout_.channels[channel]));
      }
    }
    return block;
  }

  std::string Locate(std::optional<std::size_t> experiment,
                     std::optional<std::size_t> gene) const override {
    return Place(experiment, gene ? std::optional(kept_[*gene]) : std::nullopt);
  }

  std::optional<StoredTotals> stored_totals() const override { return totals_; }

 private:
  std::string Place(std::optional<std::size_t> event, std::optional<std::size_t> channel) const {
    std::string place = path_.string();
    if (event) place += fmt::format(", event {}", *event + 1);
    if (channel) place += fmt::format(", channel {}", *channel + 1);
    return place;
  }

  [[noreturn]] void Fail(std::optional<std::size_t> channel, std::string_view problem) const {
    throw Error(
        fmt::format("{}: {}; copy or export the file again", Place(event_, channel), problem));
  }

  void ChooseChannels() {
    std::vector<std::string> rescaled;
    for (std::size_t i = 0; i < layout_.channels.size(); ++i) {
      const FcsChannel& channel = layout_.channels[i];
      try {
        CheckText(channel.name, "channel name");
      } catch (const Error& error) {
        throw Error(fmt::format("{}: {}", Place({}, i), error.what()));
      }
      if (Simplified(channel.name) == "time") {
        info_.notes.push_back("left out the channel " + Quoted(channel.name));
        info_.dropped.push_back(channel.name);
        continue;
      }
      kept_.push_back(i);
      info_.genes.push_back(channel.name);
      if (channel.decades_per_step != 0 || channel.scale != 1) rescaled.push_back(channel.name);
    }
    if (kept_.empty()) throw Error(Place({}, {}) + " measures only time; leave it out");
    if (rescaled.empty()) return;
    info_.notes.push_back(fmt::format("undid the logarithm or gain of {}: {}",
                                      Count(rescaled.size(), "channel"), Sample(rescaled)));
  }

  void Rewind() {
    data_.emplace(path_, "DATA", layout_.data_begin, layout_.data_size);
    event_ = 0;
  }

  // Fills `stored_`, unless the events have ended.
  bool ReadEvent() {
    if (data_->left() == 0) return false;
    for (std::size_t i = 0; i < stored_.size(); ++i) {
      const FcsChannel& channel = layout_.channels[i];
      if (channel.type != FcsChannel::Type::kText) {
        stored_[i] = Decode(data_->Take(channel.bytes), channel, layout_.big_endian);
        continue;
      }
      std::string word =
          channel.bytes > 0 ? std::string(data_->Take(channel.bytes)) : TakeWord(*data_);
      if (word.empty() && i == 0) return false;
      word.erase(word.find_last_not_of(' ') + 1).erase(0, word.find_first_not_of(' '));
      const std::optional<double> number = ParseNumber(word, '.');
      if (!number) Fail(i, Quoted(word) + " is not a number");
      stored_[i] = *number;
    }
    ++event_;
    return true;
  }

  // Checks, counts and names the events.
  void Survey() {
    std::uint64_t hash = 0;
    const Fingerprinter fingerprinter(info_.genes);
    std::vector<double> values(kept_.size());
    std::size_t blank = 0;
    for (Rewind(); ReadEvent();) {
      const bool zeros =
          std::all_of(stored_.begin(), stored_.end(), [](double x) { return x == 0; });
      blank = zeros ? blank + 1 : 0;
      for (std::size_t gene = 0; gene < kept_.size(); ++gene) {
        const double value = values[gene] = stored_[kept_[gene]];
        if (std::isinf(value)) {
          throw Error(Locate(event_ - 1, gene) + ": the value is infinite; gate the event out");
        }
        totals_.missing += std::isnan(value) ? 1 : 0;
        totals_.sum += std::isnan(value) ? 0 : value;
      }
      // An odd multiplier makes the order of events count.
      hash = hash * 0x9e3779b97f4a7c15 + fingerprinter({values});
    }
    if (event_ == 0 || event_ != layout_.events.value_or(event_)) {
      Fail({}, fmt::format("the events end here, but $TOT is {}", layout_.events.value_or(0)));
    }
    if (blank > kMostBlankEvents) {
      event_ -= blank;
      Fail({}, "from here on the file holds only zeros");
    }
    info_.experiments = event_;
    info_.ids.reserve(event_);
    for (std::size_t n = 1; n <= event_; ++n) {
      info_.ids.push_back(fmt::format("fcs-{:016x}-{}", hash, n));
    }
    info_.notes.push_back(fmt::format("its events are named {} and so on", Quoted(info_.ids[0])));
  }

  std::filesystem::path path_;
  FcsLayout layout_;
  TableInfo info_;
  StoredTotals totals_;
  // Each gene's channel.
  std::vector<std::size_t> kept_;
  std::optional<FcsSegment> data_;
  std::size_t event_ = 0;
  std::vector<double> stored_;
};

}  // namespace

bool StartsFcs(std::string_view start) {
  return start.size() >= 10 && start.starts_with("FCS") && IsDigit(start[3]) && start[4] == '.' &&
         IsDigit(start[5]) && start.substr(6, 4) == "    ";
}

std::unique_ptr<Reader> OpenFcs(const std::filesystem::path& path, const ReadOptions& options) {
  return std::make_unique<FcsReader>(path, options);
}

}  // namespace silenced
