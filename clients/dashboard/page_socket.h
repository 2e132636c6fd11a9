// The WebSocket through which one page is pushed changes.
#pragma once

#include "clients/dashboard/beast.h"
#include "clients/dashboard/http.h"

namespace silenced::dashboard {

// Accepts the `upgrade`, and passes on what `follow` pushes. A page that falls too far behind is
// disconnected; when it comes back it starts from a new snapshot.
void OpenPageSocket(Socket socket, const Message& upgrade,
                    const std::function<Subscription(Push)>& follow);

}  // namespace silenced::dashboard
