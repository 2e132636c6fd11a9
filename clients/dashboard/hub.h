// Follows the daemon on behalf of all open pages: one subscription for each project that a page
// shows, and one poll of the project list.
//
// A frame is a letter and a protocol message. 'R' is a Reply, with the list or with the error that
// the daemon is away. 'E' is an Event of the page's project: a delta, or a heartbeat with the
// position from which deltas go on. Pages fetch their own snapshots, like any subscriber.
#pragma once

#include <condition_variable>
#include <cstddef>
#include <list>
#include <memory>
#include <mutex>
#include <string>
#include <thread>

#include "clients/cpp/client_options.h"
#include "clients/dashboard/http.h"

namespace silenced::dashboard {

class Hub {
 public:
  explicit Hub(ClientOptions daemon);

  // With no such project, the page gets only the list. The subscription may outlive the hub.
  Subscription Join(std::string project, Push push);

  std::size_t pages();

 private:
  struct Page {
    std::string project;
    Push push;
  };

  void Poll(const std::stop_token& stop);
  void Relay(const std::string& project, const std::stop_token& stop);
  // Tells every page, unless it is what they were last told.
  void Announce(std::string reply);
  void Publish(const std::string& project, std::string event);
  // The caller holds the mutex.
  std::list<std::shared_ptr<Page>> OpenPages();

  const ClientOptions daemon_;
  std::mutex mutex_;
  std::condition_variable_any joined_;
  bool newcomer_ = false;
  std::list<std::weak_ptr<Page>> pages_;
  Frame announced_;
  std::jthread poller_;
};

}  // namespace silenced::dashboard
