// What the dashboard answers at each path. Nothing here can change a project.
#pragma once

#include "clients/dashboard/gate.h"
#include "clients/dashboard/http.h"
#include "clients/dashboard/hub.h"
#include "clients/dashboard/workers.h"

namespace silenced::dashboard {

class Routes : public Site {
 public:
  Routes(const ClientOptions& daemon, Gate gate);

  void Answer(const HttpRequest& request, Respond respond) override;
  bool MayFollow(const HttpRequest& request) const override;
  Subscription Follow(const HttpRequest& request, Push push) override;

 private:
  // The body is a protocol Request, and the answer its Reply.
  void Query(const HttpRequest& request, Respond respond);
  void Download(const HttpRequest& request, Respond respond);

  Gate gate_;
  Hub hub_;
  // For what the daemon answers at once, and for what may wait for a refresh.
  Workers quick_;
  Workers slow_;
};

}  // namespace silenced::dashboard
