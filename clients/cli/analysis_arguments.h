#pragma once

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
  Analysis analysis_;
};

}  // namespace silenced
