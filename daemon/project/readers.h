#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "daemon/project/state.h"

namespace silenced {

// Threads for queries that read much from the store, so that these hold up neither the sockets nor
// a refresh.
class Readers {
 public:
  Readers();
  // Abandons the queries that have not begun.
  ~Readers();

  // From any thread. `respond` gets what `read` returns or throws, or if too many are waiting a
  // retryable error.
  void Ask(std::function<v1::Reply()> read, Respond respond);

 private:
  struct Query {
    std::function<v1::Reply()> read;
    Respond respond;
  };

  void Run();

  std::mutex mutex_;
  std::condition_variable wake_;
  std::deque<Query> queue_;
  bool stop_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace silenced
