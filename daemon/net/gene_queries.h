// Questions about single genes and edges of the live network. Each is for the sockets' thread, and
// responds later.
#pragma once

#include <cstddef>
#include <functional>
#include <string>

#include "daemon/net/service.h"

namespace silenced {

void AskExplanation(const Service::Parts& parts, const v1::Request& request,
                    const Respond& respond);

// The gene's best `count` regulators and its best `count` targets, in one list.
void AskNeighbours(const Service::Parts& parts, const v1::Request& request, std::size_t count,
                   std::function<void(Export)> deliver, const Respond& respond);

}  // namespace silenced
