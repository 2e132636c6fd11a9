// Content hashes. They are stored and they name unnamed rows, so their definition never changes.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/data/experiment.h"

namespace silenced {

std::uint64_t HashBytes(std::string_view bytes);

// Sixteen bytes, for keys that must never collide.
std::string Digest(std::string_view bytes);

// Of the names in order, each followed by a line feed.
std::uint64_t HashNames(std::span<const std::string> names);

// Identifies an experiment's measurements by gene name: the same for any order of the genes, for
// dense and sparse storage, and whether a missing gene is listed or left out.
class Fingerprinter {
 public:
  explicit Fingerprinter(std::span<const std::string> genes);

  std::uint64_t operator()(ValuesView values) const;

  // Equal for experiments that measured the same genes.
  std::uint64_t Pattern(ValuesView values) const;

  // Identifies the genes, in any order.
  std::uint64_t gene_set() const { return gene_set_; }

 private:
  std::vector<std::uint64_t> names_;
  std::uint64_t gene_set_ = 0;
};

std::uint64_t Fingerprint(const Labels& labels);

// The ID of a row with no name. `earlier` counts the identical rows before it in its table.
std::string UnnamedId(std::uint64_t fingerprint, std::uint64_t earlier);

}  // namespace silenced
