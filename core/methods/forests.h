// The methods that predict each gene from the regulators with regression trees.
#pragma once

#include <cstddef>
#include <functional>
#include <span>

#include "core/forests/ensembles.h"
#include "core/methods/method.h"
#include "core/methods/standardised.h"

namespace silenced {

// Receives a target's column, and a SIGNED importance for each regulator's column, zero for the
// target itself. It is called as Pieces::use is.
using UseImportances = std::function<void(std::size_t target, std::span<const double> weights)>;

// Each is one set of pieces, which is `share` of the run's work. `data` is of `problem`.
void ForestImportances(const Problem& problem, const Standardised& data,
                       const ForestSettings& settings, Run& run, double share,
                       const UseImportances& use);
void BoostingImportances(const Problem& problem, const Standardised& data,
                         const BoostingSettings& settings, Run& run, double share,
                         const UseImportances& use);

Method Genie3Method();
Method BoostingMethod();

}  // namespace silenced
