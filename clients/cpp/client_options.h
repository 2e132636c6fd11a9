#pragma once

#include <chrono>
#include <exception>
#include <functional>
#include <string>

namespace silenced {

struct ClientOptions {
  // Empty: DefaultEndpoint().
  std::string endpoint;
  // For a tcp:// endpoint: the file from `silence keygen --server`. Empty: SILENCE_KEY.
  std::string key_file;
  // How long to look for the daemon at first, in case it is just starting.
  std::chrono::milliseconds connect_timeout{1500};
  // How long a daemon that was found may be silent, gone or busy before a request fails. A request
  // may take any time while the daemon answers the probes that are sent meanwhile.
  std::chrono::milliseconds timeout{10'000};
  // Asked about ten times a second during a wait, and after a signal. False throws Cancelled.
  std::function<bool()> keep_waiting = [] { return true; };
  // Receives sentences about the connection, such as that the daemon has gone away.
  std::function<void(const std::string&)> note = [](const std::string&) {};
};

// The caller stopped waiting. The request may still take effect.
class Cancelled : public std::exception {
 public:
  const char* what() const noexcept override { return "cancelled"; }
};

}  // namespace silenced
