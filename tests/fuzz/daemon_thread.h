// A whole daemon inside the fuzzer, on a store and a socket in the scratch folder.
#pragma once

#include <pthread.h>

#include <csignal>
#include <thread>

#include "daemon/daemon.h"
#include "tests/fuzz/support.h"

namespace silenced::fuzz {

class DaemonThread {
 public:
  DaemonThread()
      : config_(WithDefaults({.data = Scratch() / "data",
                              .listen = "ipc://" + (Scratch() / "socket").string(),
                              .threads = 1,
                              .memory_budget = std::size_t{256} << 20,
                              .refresh_interval = std::chrono::milliseconds(0),
                              .log_level = "off"})),
        thread_([this] { RunDaemon(config_); }) {}
  DaemonThread(const DaemonThread&) = delete;
  // The daemon's thread blocks this signal, and reads it as the request to stop.
  ~DaemonThread() { pthread_kill(thread_.native_handle(), SIGINT); }

  const std::string& endpoint() const { return config_.listen; }

 private:
  Config config_;
  std::jthread thread_;
};

}  // namespace silenced::fuzz
