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

  // From any thread. `refuse` gets what `answer` throws. The caller bounds what waits.
  void Ask(std::function<void()> answer, Respond refuse);

 private:
  struct Query {
    std::function<void()> answer;
    Respond refuse;
  };

  void Run();

  std::mutex mutex_;
  std::condition_variable wake_;
  std::deque<Query> queue_;
  bool stop_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace silenced
