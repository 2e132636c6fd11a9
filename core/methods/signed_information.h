// What the methods on mutual information share.
#pragma once

#include <functional>

#include "core/association/information.h"

namespace silenced {

MethodOption BinsOption();

// Measures the information on the run's BinsOption, lets `refine` change it, and offers each cell's
// size with the sign of Spearman's correlation. `share` is of the work outside `refine`.
void OfferSignedInformation(const Problem& problem, Run& run, double share,
                            decltype(&MutualInformation) measure,
                            const std::function<void(PairMatrix&)>& refine);

}  // namespace silenced
