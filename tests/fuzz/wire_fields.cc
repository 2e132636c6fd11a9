#include "tests/fuzz/wire_fields.h"

#include <google/protobuf/io/coded_stream.h>

#include <array>
#include <bit>
#include <cstring>
#include <limits>
#include <random>

// Absent without libFuzzer, when nothing is mutated.
extern "C" [[gnu::weak]] std::size_t LLVMFuzzerMutate(void* data, std::size_t size,
                                                      std::size_t most);

namespace silenced::fuzz {
namespace {

enum WireType : std::uint32_t { kVarint = 0, kFixed64 = 1, kBytes = 2 };

WireType TypeOf(const WireField& field) { return static_cast<WireType>(field.tag & 3); }

void AppendVarint(std::uint64_t number, std::string& out) {
  for (; number >= 0x80; number >>= 7) out += static_cast<char>(number | 0x80);
  out += static_cast<char>(number);
}

std::string Serialise(const std::vector<WireField>& fields) {
  std::string out;
  for (const WireField& field : fields) {
    AppendVarint(field.tag, out);
    if (TypeOf(field) == kFixed64) {
      out.append(reinterpret_cast<const char*>(&field.number), sizeof(field.number));
    } else {
      AppendVarint(TypeOf(field) == kVarint ? field.number : field.bytes.size(), out);
      if (TypeOf(field) == kBytes) out += field.bytes;
    }
  }
  return out;
}

class Mutator {
 public:
  explicit Mutator(unsigned seed) : random_(seed) {}

  // Changes one thing, at any depth.
  void Mutate(std::string& bytes) {
    std::optional<std::vector<WireField>> fields = ParseFields(bytes);
    if (!fields || Below(50) == 0) return MutateLeaf(bytes);
    const auto anywhere = [&](std::size_t extra) {
      return fields->begin() + static_cast<std::ptrdiff_t>(Below(fields->size() + extra));
    };
    const std::size_t choice = fields->empty() ? 0 : Below(16);
    if (choice < 2) {
      const std::size_t number = 1 + Below(choice == 0 ? 12 : 48);
      WireField field{static_cast<std::uint32_t>(number << 3 | Below(3))};
      MutateValue(field);
      fields->insert(anywhere(1), field);
    } else if (choice == 2) {
      fields->erase(anywhere(0));
    } else if (choice == 3) {
      const WireField copy = *anywhere(0);
      fields->insert(anywhere(1), copy);
    } else {
      MutateValue(*anywhere(0));
    }
    bytes = Serialise(*fields);
  }

 private:
  std::size_t Below(std::size_t bound) { return random_() % bound; }

  std::uint64_t OddInteger() {
    return Below(2) == 0 ? Below(16) : (std::uint64_t{2} << Below(64)) - Below(2);
  }

  std::uint64_t OddReal() {
    using Real = std::numeric_limits<double>;
    constexpr std::array kReals{
        0.0,   0.5,   1.0,    1e8,         1e-160,           1e30,
        1e100, 1e160, 1e-320, Real::max(), Real::infinity(), Real::quiet_NaN()};
    return std::bit_cast<std::uint64_t>(kReals[Below(kReals.size())] * (Below(4) == 0 ? -1 : 1));
  }

  void MutateValue(WireField& field) {
    if (TypeOf(field) != kBytes) {
      field.number = TypeOf(field) == kVarint ? OddInteger() : OddReal();
    } else if (field.bytes.empty() && Below(2) == 0) {
      MutateLeaf(field.bytes);
    } else {
      Mutate(field.bytes);
    }
  }

  // Text, or a packed array.
  void MutateLeaf(std::string& bytes) {
    const std::size_t size = bytes.size();
    if (size > 0 && size % 8 == 0 && Below(4) > 0) {
      const std::uint64_t real = OddReal();
      std::memcpy(&bytes[Below(size / 8) * 8], &real, sizeof(real));
      return;
    }
    bytes.resize(size + 16);
    bytes.resize(LLVMFuzzerMutate(bytes.data(), size, bytes.size()));
  }

  std::minstd_rand random_;
};

std::size_t CopyIfItFits(const std::string& bytes, char* out, std::size_t most) {
  return bytes.size() <= most ? bytes.copy(out, most) : 0;
}

}  // namespace

std::optional<std::vector<WireField>> ParseFields(std::string_view message) {
  const auto size = static_cast<int>(message.size());
  google::protobuf::io::CodedInputStream in(reinterpret_cast<const std::uint8_t*>(message.data()),
                                            size);
  std::vector<WireField> fields;
  while (in.CurrentPosition() < size) {
    WireField& field = fields.emplace_back(WireField{in.ReadTag()});
    if (field.tag < 8 || (field.tag & 7) > kBytes) return std::nullopt;
    const bool fixed = TypeOf(field) == kFixed64;
    if (!(fixed ? in.ReadLittleEndian64(&field.number) : in.ReadVarint64(&field.number))) {
      return std::nullopt;
    }
    if (TypeOf(field) != kBytes) continue;
    if (field.number > message.size() ||
        !in.ReadString(&field.bytes, static_cast<int>(field.number))) {
      return std::nullopt;
    }
  }
  return fields;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(char* data, std::size_t size, std::size_t most,
                                               unsigned seed) {
  std::string bytes(data, size);
  Mutator(seed).Mutate(bytes);
  return CopyIfItFits(bytes, data, most);
}

// The requests of one input, and then the last few of another.
extern "C" std::size_t LLVMFuzzerCustomCrossOver(const char* first, std::size_t first_size,
                                                 const char* second, std::size_t second_size,
                                                 char* out, std::size_t most, unsigned seed) {
  auto tail = ParseFields({second, second_size}).value_or(std::vector<WireField>());
  if (!tail.empty()) {
    tail.erase(tail.begin(), tail.begin() + static_cast<std::ptrdiff_t>(seed % tail.size()));
  }
  return CopyIfItFits(std::string(first, first_size) + Serialise(tail), out, most);
}

}  // namespace silenced::fuzz
