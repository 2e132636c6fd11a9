#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "core/data/experiment.h"
#include "core/data/fingerprint.h"

namespace silenced {

// A project's genes, all distinct. A grown panel starts with the genes of the one before, so gene
// indices stay valid.
class Panel {
 public:
  explicit Panel(std::vector<std::string> genes = {});
  Panel(const Panel&) = delete;
  Panel& operator=(const Panel&) = delete;

  const std::vector<std::string>& genes() const { return genes_; }
  std::size_t size() const { return genes_.size(); }
  std::optional<std::uint32_t> Find(std::string_view gene) const;
  const Fingerprinter& fingerprinter() const { return fingerprinter_; }
  std::uint64_t hash() const { return hash_; }

 private:
  std::vector<std::string> genes_;
  std::unordered_map<std::string_view, std::uint32_t> index_;
  Fingerprinter fingerprinter_;
  std::uint64_t hash_ = HashNames(genes_);
};

// Throws for a name that is not in the panel, suggesting one in another letter case.
std::uint32_t KnownGene(const Panel& panel, const std::string& name);

// Matches a sender's genes to a panel by name. Unknown names get the indices after the panel's.
class GeneMap {
 public:
  GeneMap(std::span<const std::string> sent, const Panel& panel);

  // Names that the panel lacks, in order of first appearance.
  const std::vector<std::string>& added() const { return added_; }
  // The panel's genes that were not sent.
  const std::vector<std::uint32_t>& absent() const { return absent_; }
  // The genes that were sent more than once.
  std::vector<std::uint32_t> Repeated() const;
  // The number of distinct names sent.
  std::size_t distinct() const { return size_ - absent_.size(); }

  // Whether the genes are the grown panel's, in its order.
  bool identity() const { return identity_; }

  // Unless they are, reorders `sent` for the panel followed by the added genes; sparse values stay
  // sparse. Absent genes are missing. A repeated gene gets the sum or the mean of its measured
  // values.
  Values ToPanel(ValuesView sent, bool sum_repeats) const;

 private:
  struct Repeat {
    std::uint32_t gene;
    std::vector<std::uint32_t> columns;
  };

  std::size_t size_;
  bool identity_;
  std::vector<std::uint32_t> gene_of_column_;
  std::vector<std::string> added_;
  std::vector<std::uint32_t> absent_;
  std::vector<Repeat> repeats_;
  std::vector<bool> is_repeated_;
};

}  // namespace silenced
