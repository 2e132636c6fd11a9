// Reads a project's history and pins. Thread-safe.
#pragma once

#include <cstdint>
#include <vector>

#include "daemon/project/state.h"
#include "daemon/store/database.h"

namespace silenced {

// Oldest first.
std::vector<v1::Revision> KeptRevisions(const Database& database, std::uint64_t project);

// With its regulators. Throws if there is none, naming the nearest that there are.
stored::Past PastAt(const Database& database, const ProjectState& project, const v1::When& when);

// The best edges of a past revision, as far as they are kept.
Export PastEdges(const stored::Past& past, std::size_t count);

v1::History TraceHistory(const Database& database, const ProjectState& project,
                         const v1::HistoryRequest& request);

v1::Diff DiffRevisions(const Database& database, const ProjectState& project,
                       const v1::DiffRequest& request);

}  // namespace silenced
