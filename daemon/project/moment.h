// A project as it was at one time, whatever has been stored since.
#pragma once

#include <vector>

#include "core/methods/problem.h"
#include "daemon/project/state.h"
#include "daemon/store/store.h"

namespace silenced {

stored::Moment MomentOf(const ProjectState& project);

// The experiments that were in the network, in the order in which their values were sent.
std::vector<stored::Record> RecordsAt(const Store& store, std::uint64_t project,
                                      const stored::Moment& moment);

// `records` are those of RecordsAt, or some of them. Values are read from the store on demand.
Problem ProblemAt(const Store& store, const ProjectState& project, const stored::Moment& moment,
                  std::vector<stored::Record> records);

}  // namespace silenced
