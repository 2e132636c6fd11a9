#pragma once

#include <string>

#include "core/data/limits.h"
#include "daemon/store/records.pb.h"

namespace silenced {

// The record of a new project, with defaults filled in. Throws if the request is unfit.
stored::Project NewProject(const std::string& name, const v1::CreateRequest& request,
                           const Limits& limits);

}  // namespace silenced
