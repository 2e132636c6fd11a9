#pragma once

#include <string>

#include "daemon/project/state.h"
#include "daemon/store/store.h"

namespace silenced {

// Makes or removes a pin, and stores that with the request's receipt, unsynced. For the writer.
v1::Acknowledgement ChangePin(Store& store, const ProjectState& project, const v1::Request& request,
                              const std::string& digest);

v1::PinList ListPins(const Database& database, const ProjectState& project,
                     const v1::PinsRequest& request);

v1::When AtPin(const std::string& name);

}  // namespace silenced
