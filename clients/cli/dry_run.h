#pragma once

#include <string>

#include "clients/cpp/client.h"
#include "clients/formats/input.h"

namespace silenced {

// Prints what sending the input would do to each experiment, and stores nothing. Throws at the end
// if anything would be refused.
void DryRun(Client& client, const std::string& project, InputOptions input, SendOptions options);

}  // namespace silenced
