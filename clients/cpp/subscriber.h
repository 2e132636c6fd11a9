// Keeps a Mirror of one project current.
#pragma once

#include <functional>
#include <string>

#include "clients/cpp/client.h"
#include "clients/cpp/client_options.h"
#include "clients/cpp/mirror.h"

namespace silenced {

class Subscriber {
 public:
  struct Listener {
    // The mirror was replaced: at the start, and whenever deltas were missed.
    std::function<void(const Mirror&)> snapshot;
    // The mirror moved on by one revision.
    std::function<void(const Mirror&)> delta;
    // A job's run has ended. This may be missed, like any event.
    std::function<void(const v1::Job&)> job = [](const v1::Job&) {};
  };

  Subscriber(std::string project, ClientOptions options);

  // Reports to `listener` until the options' `keep_waiting` returns false. Throws if there is no
  // daemon at the start, and if the project is missing or deleted. Once it has a snapshot, it
  // outlasts any absence of the daemon.
  void Run(const Listener& listener);

 private:
  // Subscribes, takes a snapshot and applies deltas, until the mirror is stale or the daemon
  // silent.
  void Follow(const Listener& listener);

  std::string project_;
  std::function<void(const std::string&)> note_;
  Client client_;
  Mirror mirror_;
  bool started_ = false;
  bool daemon_away_ = false;
};

}  // namespace silenced
