// Sending and retracting: the rules under which an ID is taken, repeated, replaced or given up.
#pragma once

#include <string>

#include "core/data/limits.h"
#include "daemon/project/ledger.h"

namespace silenced {

// Each commits the whole request under its digest, or throws and changes nothing.
v1::Acknowledgement Send(Ledger& ledger, const v1::SendRequest& request, const std::string& digest,
                         const Limits& limits);
v1::Acknowledgement Retract(Ledger& ledger, const v1::RetractRequest& request,
                            const std::string& digest);

}  // namespace silenced
