#pragma once

#include "core/methods/method.h"

namespace silenced {

// The live score blended with the other methods. docs/consensus.md has the formula and the reasons.
Method ConsensusMethod();

}  // namespace silenced
