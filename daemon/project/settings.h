#pragma once

#include <string>
#include <vector>

#include "core/data/limits.h"
#include "daemon/store/records.pb.h"

namespace silenced {

// Whether it may name a project.
bool IsPlainName(const std::string& name);

// The record of a new project, with defaults filled in. Throws if the request is unfit.
stored::Project NewProject(const std::string& name, const v1::CreateRequest& request,
                           const Limits& limits);

// With defaults filled in. Throws if they are unfit.
v1::Settings Completed(v1::Settings settings, const Limits& limits);

// Without repeats. Throws if they are unfit.
std::vector<std::string> RegulatorList(const google::protobuf::RepeatedPtrField<std::string>& names,
                                       const Limits& limits);

}  // namespace silenced
