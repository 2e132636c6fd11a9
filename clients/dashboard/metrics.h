// The daemon's figures in Prometheus's text format.
#pragma once

#include <cstddef>
#include <string>

#include "clients/cpp/client.h"

namespace silenced::dashboard {

// While the daemon is away, `silenced_up` is 0 and its other figures are absent.
std::string Metrics(Client& client, std::size_t pages);

}  // namespace silenced::dashboard
