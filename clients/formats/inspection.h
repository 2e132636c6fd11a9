// What a file is, and what the input rules would make of it as a project's first data.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "clients/formats/reader.h"
#include "core/data/transform.h"

namespace silenced {

struct Inspection {
  std::string file;
  TableInfo table;
  StoredTotals stored;
  TransformKind transform = TransformKind::kAutomatic;
  // Names that stand more than once.
  std::vector<std::string> repeated_genes;
  // The experiments that would be quarantined. Not judged if there is a refusal.
  std::vector<std::string> suspicious;
  // Why the rules would refuse the values, with the place; empty if they would not.
  std::string refusal;

  // As stored, so with those that the reader leaves out.
  std::size_t experiments() const { return table.experiments + stored.unused_experiments; }
};

// Reads the whole file, a block at a time. Throws only if it cannot be read.
Inspection Inspect(const std::filesystem::path& path, const ReadOptions& options,
                   const std::function<void(double share)>& progress);

}  // namespace silenced
