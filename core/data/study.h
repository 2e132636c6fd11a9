#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/data/panel.h"
#include "core/data/transform.h"

namespace silenced {

// What a project's experiments are read against. Its first data settle the panel and, unless it
// is stated, the transform.
struct Study {
  Transform transform;
  // As given, matched or not. Empty: every gene is a regulator.
  std::vector<std::string> regulators;
  std::shared_ptr<const Panel> panel = std::make_shared<const Panel>();
  // The sets of genes that senders have confirmed, as Fingerprinter::gene_set gives them.
  std::vector<std::uint64_t> gene_sets;

  // The regulators' indices in the panel, ascending.
  std::vector<std::uint32_t> RegulatorIndices() const;

  // Throws if the regulators do not fit the panel. Returns a sentence if only some do, else "".
  std::string CheckRegulators() const;

  // Fills `out`, one value for each gene of the panel, with the transformed `values`. They were
  // stored when the panel had `genes` genes; later ones are missing.
  void Expand(ValuesView values, std::size_t genes, std::span<double> out) const;
};

}  // namespace silenced
