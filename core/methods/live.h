#pragma once

#include "core/methods/method.h"

namespace silenced {

// The network that the daemon would give for the same experiments.
Method LiveMethod();

}  // namespace silenced
