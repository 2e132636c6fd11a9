#pragma once

#include <memory>

#include "core/methods/method.h"
#include "core/silencing/estimator.h"

namespace silenced {

// The network that the daemon keeps current.
Method LiveMethod();

// Reserves its memory, and advances the run by `share`.
std::unique_ptr<Estimator> SolveLive(const Problem& problem, Run& run, double share);

}  // namespace silenced
