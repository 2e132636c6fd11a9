#pragma once

#include "daemon/project/state.h"
#include "daemon/store/store.h"

namespace silenced {

// One page of a project's experiments, small enough to make in a few milliseconds. Its token names
// the moment of the first page, so nothing is kept between pages.
v1::ExperimentPage ListExperiments(const Store& store, const ProjectState& project,
                                   const v1::ExperimentsRequest& request);

}  // namespace silenced
