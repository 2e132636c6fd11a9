// How the daemon's threads answer requests.
#pragma once

#include <functional>
#include <string>

#include "core/data/error.h"
#include "silenced/v1/silenced.pb.h"

namespace silenced {

// Answers one request, from any thread.
using Respond = std::function<void(v1::Reply)>;

v1::Reply ErrorReply(const Error& error);
// For the exception that is being handled.
v1::Reply ErrorReply();

Error UnknownProject(const std::string& name);
// For a project that one thread knows and another does not.
Error ProjectInFlux();

}  // namespace silenced
