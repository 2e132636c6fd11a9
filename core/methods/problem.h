// The experiments as inference methods see them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "core/data/dataset.h"

namespace silenced {

struct Problem {
  Study study;
  // One for each experiment that is in use.
  std::vector<Labels> labels;
  // Fills in one experiment: a transformed value for each gene of the panel, NaN where missing.
  // Thread-safe.
  std::function<void(std::size_t experiment, std::span<double> values)> read;
  // At least Roster::groups.
  std::size_t groups = 1;

  std::size_t experiments() const { return labels.size(); }
  std::size_t genes() const { return study.panel->size(); }
  // Each experiment's batch, numbered from zero in order of appearance.
  std::vector<std::uint32_t> Batches() const;
  // Experiments less batches.
  std::size_t dof() const;
};

// The experiments that are not in quarantine. The dataset must outlive the result.
Problem ProblemOf(const Dataset& dataset);

}  // namespace silenced
