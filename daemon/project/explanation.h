#pragma once

#include "core/silencing/account.h"
#include "daemon/project/state.h"
#include "daemon/store/store.h"

namespace silenced {

// Completes the estimator's account of a pair with one pass over the experiments that were in
// `project`'s network. The position is left to the caller.
v1::Explanation Explain(const Store& store, const ProjectState& project, EdgeAccount account,
                        std::size_t most_points);

}  // namespace silenced
