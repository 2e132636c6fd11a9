#pragma once

#include <string>

#include "core/data/limits.h"
#include "daemon/project/ledger.h"

namespace silenced {

// Applies the rules under which an ID is taken, repeated or replaced. Commits the whole request
// under its digest, or throws and changes nothing.
v1::Acknowledgement Send(Ledger& ledger, const v1::SendRequest& request, const std::string& digest,
                         const Limits& limits);

}  // namespace silenced
