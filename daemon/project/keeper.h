#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <string>
#include <thread>

#include "daemon/project/state.h"
#include "daemon/store/store.h"

namespace silenced {

// The thread for slow work on the data folder's files: recovery from a failed write, wiping purged
// values, backups and tidying. Any thread may call the methods.
class Keeper {
 public:
  // `recover` is called often, and returns at once unless something has failed.
  Keeper(Store& store, std::function<void()> recover);
  // Abandons its work. The next start takes up an unfinished wipe.
  ~Keeper();

  // A write has failed.
  void Alert();
  // Passes `reply` on once no file holds what has been purged or deleted so far.
  void AfterWipe(v1::Reply reply, Respond respond);
  void Backup(std::string folder, Respond respond);

 private:
  using Clock = std::chrono::steady_clock;

  struct Errand {
    std::function<v1::Reply()> work;
    Respond respond;
  };

  void Add(Errand errand);
  void Run();
  void Tend();

  Store& store_;
  std::function<void()> recover_;
  // What failed is not tried again before these times.
  Clock::time_point next_recovery_;
  Clock::time_point next_wipe_;
  Clock::time_point next_tidying_;

  std::mutex mutex_;
  std::condition_variable wake_;
  std::deque<Errand> errands_;
  bool alerted_ = true;
  std::atomic<bool> stop_ = false;
  // Apart from `stop_`, since RocksDB may write to it.
  std::atomic<bool> cancel_ = false;
  std::thread thread_;
};

}  // namespace silenced
