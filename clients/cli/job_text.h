// How jobs are put to the user.
#pragma once

#include <cstdint>
#include <string>

#include "clients/cli/command_line.h"
#include "silenced/v1/silenced.pb.h"

namespace silenced {

// "queued", "running", "done", "failed" or "cancelled".
std::string JobStateName(const v1::Job& job);

// "job 3 (genie3) is running: 40%, ETA 2:05".
std::string DescribeJob(const v1::Job& job);

// A job's number, as a positional argument or as the option `name`.
Argument JobArgument(std::uint64_t& job, std::string name = "JOB");

}  // namespace silenced
