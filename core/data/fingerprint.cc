#include "core/data/fingerprint.h"

#include <fmt/core.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include <bit>
#include <cmath>

#include "core/data/mix.h"

namespace silenced {

std::uint64_t HashBytes(std::string_view bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

std::string Digest(std::string_view bytes) {
  XXH128_canonical_t digest;
  XXH128_canonicalFromHash(&digest, XXH3_128bits(bytes.data(), bytes.size()));
  return {std::begin(digest.digest), std::end(digest.digest)};
}

std::uint64_t HashNames(std::span<const std::string> names) {
  std::string joined;
  for (const std::string& name : names) joined.append(name).push_back('\n');
  return HashBytes(joined);
}

Fingerprinter::Fingerprinter(std::span<const std::string> genes) {
  names_.reserve(genes.size());
  for (const std::string& gene : genes) gene_set_ += names_.emplace_back(HashBytes(gene));
}

std::uint64_t Fingerprinter::operator()(ValuesView values) const {
  std::uint64_t sum = gene_set_;
  for (std::size_t i = 0; i < values.values.size(); ++i) {
    const double value = values.values[i];
    const std::uint64_t name = names_[values.gene(i)];
    if (std::isnan(value)) {
      sum -= name;
    } else if (value != 0) {
      sum += Mix(name ^ std::bit_cast<std::uint64_t>(value));
    }
  }
  return sum;
}

std::uint64_t Fingerprinter::Pattern(ValuesView values) const {
  std::uint64_t sum = gene_set_;
  for (std::size_t i = 0; i < values.values.size(); ++i) {
    if (std::isnan(values.values[i])) sum -= names_[values.gene(i)];
  }
  return sum;
}

std::uint64_t Fingerprint(const Labels& labels) {
  std::uint64_t sum = HashBytes(labels.batch);
  for (const auto& [key, value] : labels.tags) sum += Mix(Mix(HashBytes(key)) + HashBytes(value));
  for (const std::string& gene : labels.knockout) sum += Mix(HashBytes(gene) + 1);
  for (const std::string& gene : labels.knockdown) sum += Mix(HashBytes(gene) + 2);
  for (const std::string& gene : labels.overexpression) sum += Mix(HashBytes(gene) + 3);
  return sum;
}

std::string UnnamedId(std::uint64_t fingerprint, std::uint64_t earlier) {
  return fmt::format("row-{:016x}-{}", fingerprint, earlier + 1);
}

}  // namespace silenced
