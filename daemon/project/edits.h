// Changes to what a project holds already. Each commits the whole request under its digest, or
// throws and changes nothing.
#pragma once

#include <string>

#include "core/data/limits.h"
#include "daemon/project/ledger.h"

namespace silenced {

v1::Acknowledgement Retract(Ledger& ledger, const v1::RetractRequest& request,
                            const std::string& digest);
// The values stay in the files until the next wipe.
v1::Acknowledgement Purge(Ledger& ledger, const v1::PurgeRequest& request,
                          const std::string& digest);
v1::Acknowledgement Release(Ledger& ledger, const v1::ReleaseRequest& request,
                            const std::string& digest);
v1::Acknowledgement Relabel(Ledger& ledger, const v1::RelabelRequest& request,
                            const std::string& digest);
v1::Acknowledgement Configure(Ledger& ledger, const v1::ConfigureRequest& request,
                              const std::string& digest, const Limits& limits);

}  // namespace silenced
