#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "core/data/experiment.h"
#include "silenced/v1/silenced.pb.h"

namespace silenced {

// Adds up the acknowledgements of one `send` and tells the user what became of the experiments.
class SendReport {
 public:
  explicit SendReport(std::string project);

  // Shows the acknowledgement's notes, unless they were shown before.
  void Add(std::span<const Experiment> experiments, bool unnamed,
           const v1::Acknowledgement& acknowledgement);

  void Summarise() const;

  // For a send that failed: what was stored all the same, and how to finish or undo it.
  void ExplainPartialSend() const;

  const v1::Acknowledgement& last() const { return last_; }

 private:
  std::string project_;
  std::vector<std::string> stored_;
  std::vector<std::string> retracted_;
  std::vector<std::string> quarantined_;
  std::size_t replaced_ = 0;
  std::size_t duplicates_ = 0;
  std::size_t unnamed_duplicates_ = 0;
  v1::Acknowledgement last_;
};

}  // namespace silenced
