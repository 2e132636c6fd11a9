// What the HEADER and TEXT segments of an FCS file say about its DATA segment.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "clients/formats/file_bytes.h"

namespace silenced {

// Reads a range of a file's bytes in order. Throws if the file ends within what is taken.
class FcsSegment {
 public:
  FcsSegment(const std::filesystem::path& path, std::string_view name, std::size_t begin,
             std::size_t size);

  std::size_t left() const { return end_ - offset_; }

  // Valid until the next call.
  std::string_view Take(std::size_t bytes) {
    if (bytes > buffer_.size() - taken_) Refill(bytes);
    offset_ += bytes;
    taken_ += bytes;
    return {buffer_.data() + taken_ - bytes, bytes};
  }

 private:
  void Refill(std::size_t bytes);

  std::string place_;
  ByteStream stream_;
  std::size_t offset_ = 0;
  std::size_t end_;
  std::string buffer_;
  std::size_t taken_ = 0;
};

struct FcsChannel {
  enum class Type { kInteger, kFloat, kDouble, kText };

  std::string name;
  Type type = Type::kInteger;
  // Zero for text whose values are delimited.
  std::size_t bytes = 0;
  // An integer's other bits are the instrument's own.
  std::uint64_t mask = ~std::uint64_t{0};
  // A stored x stands for scale * 10^(decades_per_step * x), or scale * x if there are no decades.
  double decades_per_step = 0;
  double scale = 1;
};

struct FcsLayout {
  std::vector<FcsChannel> channels;
  bool big_endian = false;
  // FCS 2.0 need not count delimited events.
  std::optional<std::size_t> events;
  std::size_t data_begin = 0;
  std::size_t data_size = 0;
  std::vector<std::string> notes;
};

FcsLayout ReadFcsLayout(const std::filesystem::path& path, std::size_t max_channels);

}  // namespace silenced
