// Between the protocol's Analysis and core's. Its users link all of core.
#pragma once

#include "core/methods/analysis.h"
#include "silenced/v1/silenced.pb.h"

namespace silenced {

v1::Analysis ToWire(const Analysis& analysis);

// Fills in the defaults.
Analysis FromWire(const v1::Analysis& analysis);

// Whether it gives a method's edges and nothing else.
bool IsPlainNetwork(const v1::Analysis& analysis);

}  // namespace silenced
