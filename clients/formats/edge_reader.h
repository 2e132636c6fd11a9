// Networks in: our own exports and other tools' lists, as delimited text or a workbook.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/data/edge_list.h"

namespace silenced {

struct EdgeFile {
  // In the file's order, repeats included. Genes are numbered as they first appear.
  EdgeList list;
  // What messages call the file.
  std::string name;
  bool has_scores = false;
  // Sentences for the user about how the file was read.
  std::vector<std::string> notes;
};

// With no column of scores, the nth edge scores 1 / n; with none of weights, the weight is the
// score. A missing value is NaN. "-" is standard input.
EdgeFile ReadEdges(const std::filesystem::path& path);

// A row scores 0 if it is labelled 0, false or no, and otherwise 1. Its weight is its label if that
// is a number.
EdgeFile ReadGoldStandard(const std::filesystem::path& path);

}  // namespace silenced
