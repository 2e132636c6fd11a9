// The global response as perturbations measure it (the paper's S4).
#pragma once

#include "core/methods/problem.h"
#include "core/silencing/dense.h"

namespace silenced {

// What an experiment's changes are measured from, gene by gene.
enum class Baseline {
  kControls,  // the mean of its batch's unlabelled experiments, or without any as kMedian
  kMedian,    // the median of its batch
};

// Each gene's change over that of the perturbed regulator, in the units of the transformed data.
// Replicates and joint perturbations are resolved by least squares. Its regulators are those that
// were perturbed and moved as their labels say; it throws if there is none.
PairMatrix MeasureResponses(const Problem& problem, Baseline baseline, Run& run, double share);

}  // namespace silenced
