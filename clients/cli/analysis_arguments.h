#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "clients/cli/command_line.h"
#include "core/methods/analysis.h"

namespace silenced {

// What `infer` and `job start` are to compute.
class AnalysisArguments {
 public:
  // Sets the usage's check, too.
  void Declare(Usage& usage);
  // Reads any files that the arguments name.
  Analysis Read() const;

 private:
  void Check() const;

  Analysis analysis_;
  bool top_given_ = false;
  std::optional<std::filesystem::path> gene_set_file_;
};

std::vector<GeneSet> ReadGeneSetsWithNotes(const std::filesystem::path& path);

}  // namespace silenced
