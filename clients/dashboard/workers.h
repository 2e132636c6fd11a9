// Threads that wait for the daemon, so that the server's thread never does.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#include "clients/cpp/client.h"
#include "clients/dashboard/http.h"

namespace silenced::dashboard {

// `daemon`'s options for a thread that prints nothing, and stops waiting when it is told to.
ClientOptions ForThread(ClientOptions daemon, const std::stop_token& stop);

class Workers {
 public:
  // What it throws becomes a response with the error's message.
  using Task = std::function<HttpResponse(Client&)>;

  Workers(const ClientOptions& daemon, int threads);

  // Responds with status 503 if too many tasks are waiting.
  void Submit(Task task, Respond respond);

 private:
  void Work(const ClientOptions& daemon, const std::stop_token& stop);

  std::mutex mutex_;
  std::condition_variable_any submitted_;
  std::deque<std::pair<Task, Respond>> waiting_;
  std::vector<std::jthread> threads_;
};

}  // namespace silenced::dashboard
