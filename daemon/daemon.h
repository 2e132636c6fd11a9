#pragma once

#include "daemon/config.h"

namespace silenced {

// Serves until SIGTERM or SIGINT. Call it before any other thread exists, since it blocks those
// signals. Throws if the daemon cannot start.
void RunDaemon(const Config& config);

}  // namespace silenced
