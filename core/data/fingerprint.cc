#include "core/data/fingerprint.h"

#include <fmt/core.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include <bit>
#include <cmath>

#include "core/data/mix.h"
#include "core/data/vectorised.h"

namespace silenced {
namespace {

// Dense values get a loop of their own, which needs no gathers.
template <typename Term>
[[gnu::always_inline]] inline std::uint64_t SumOverGenes(ValuesView values,
                                                         const std::uint64_t* names, Term term) {
  const std::span<const double> entries = values.values;
  std::uint64_t sum = 0;
  if (values.sparse) {
    for (std::size_t i = 0; i < entries.size(); ++i)
      sum += term(names[values.positions[i]], entries[i]);
  } else {
    for (std::size_t i = 0; i < entries.size(); ++i) sum += term(names[i], entries[i]);
  }
  return sum;
}

VECTORISED std::uint64_t SumOfValues(ValuesView values, const std::uint64_t* names) {
  return SumOverGenes(values, names, [](std::uint64_t name, double value) {
    const std::uint64_t mixed = Mix(name ^ std::bit_cast<std::uint64_t>(value));
    return std::abs(value) > 0 ? mixed : 0;
  });
}

VECTORISED std::uint64_t SumOfMissing(ValuesView values, const std::uint64_t* names) {
  return SumOverGenes(
      values, names, [](std::uint64_t name, double value) { return std::isnan(value) ? name : 0; });
}

}  // namespace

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
  return Pattern(values) + SumOfValues(values, names_.data());
}

std::uint64_t Fingerprinter::Pattern(ValuesView values) const {
  return gene_set_ - SumOfMissing(values, names_.data());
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
