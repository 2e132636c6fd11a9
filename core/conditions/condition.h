// A condition is the experiments that have one tag, written "NAME=VALUE".
#pragma once

#include <string>

#include "core/resampling/design.h"

namespace silenced {

// Throws unless `tag` has that form.
void CheckTag(const std::string& tag);

// Ascending. Throws if they are too few for a network, and says which tags there are.
ExperimentRows RowsWithTag(const Problem& problem, const std::string& tag);

// The problem must outlive the result.
Problem Restricted(const Problem& problem, const ExperimentRows& rows);

}  // namespace silenced
