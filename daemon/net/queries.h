// The queries that other threads answer. For the sockets' thread.
#pragma once

#include "daemon/net/service.h"

namespace silenced {

// Returns the reply if the board or the pager has it at hand.
std::optional<v1::Reply> EdgesAtHand(const Service::Parts& parts, const v1::Request& request);
// For all other requests for edges. `limit` is that on one list.
void AskEdges(const Service::Parts& parts, const v1::Request& request, std::size_t limit,
              const Respond& respond);

void AskExplanation(const Service::Parts& parts, const v1::Request& request,
                    const Respond& respond);

// For experiments, history, diffs and pins.
void AskStore(const Service::Parts& parts, const v1::Request& request, const Respond& respond);

}  // namespace silenced
