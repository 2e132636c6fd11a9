#pragma once

#include "daemon/jobs/jobs.h"

namespace silenced {

// Whether the request is for a job's result, not the live network.
bool AsksForJob(const v1::EdgesRequest& request);

// The first or next page of that result.
v1::EdgePage JobPage(Store& store, Jobs& jobs, const ProjectState& project,
                     const v1::EdgesRequest& request);

}  // namespace silenced
