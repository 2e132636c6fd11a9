#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/data/gene_set.h"

namespace silenced {

struct GeneSetFile {
  // In the file's order, with distinct names. Never empty.
  std::vector<GeneSet> sets;
  // Sentences for the user about how the file was read.
  std::vector<std::string> notes;
};

// Reads a GMT file: on each line a set's name, a description, and then its genes.
GeneSetFile ReadGeneSets(const std::filesystem::path& path);

}  // namespace silenced
