#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include "daemon/config.h"
#include "daemon/project/state.h"
#include "daemon/store/store.h"

namespace silenced {

class LiveNetwork;

// The thread that owns the live networks' matrices. It is told only how far
// each project has come, and reads the experiments from the store. Any thread may call the methods;
// none waits for a refresh.
class Compute {
 public:
  Compute(Store& store, const Config& config, Observer& observer);
  // Abandons pending work, which the next start takes up.
  ~Compute();

  // Announces a project's stored network at once, and then brings it up to date.
  void Resume(const std::shared_ptr<const ProjectState>& project);
  // `touched`: the records that may have entered or left the network since the last call.
  void Advance(const std::shared_ptr<const ProjectState>& project,
               const std::vector<std::uint64_t>& touched);
  void Drop(std::uint64_t project);

  // Somebody is waiting, so the pending refresh is not to be put off.
  void Hurry(std::uint64_t project);

  // After any pending refresh, `answer` gets the network and the state that it reflects. Refreshes
  // wait for it. `refuse` gets what it throws.
  struct Query {
    std::function<void(LiveNetwork&, const std::shared_ptr<const ProjectState>&)> answer;
    Respond refuse;
  };
  void Ask(std::uint64_t project, Query query);

 private:
  using Clock = std::chrono::steady_clock;

  struct Work {
    bool refresh = false;
    bool drop = false;
    bool hurried = false;
    std::vector<std::uint64_t> touched;
    std::vector<Query> queries;
  };
  struct Slot {
    std::shared_ptr<const ProjectState> project;
    std::shared_ptr<LiveNetwork> network;
    Work work;
    // When its last turn began.
    Clock::time_point turn;
    // While a bulk load goes on, an unhurried refresh waits: until a pause, or for a few seconds.
    Clock::time_point pause;
    Clock::time_point latest;
  };

  // False if there is no such project.
  bool Change(std::uint64_t project, const std::function<void(Work&)>& change);
  // Waits for the next turn, and returns a copy of its slot with the work moved out of it.
  std::optional<Slot> NextTurn();
  void Take(Slot& turn);

  Store& store_;
  Config config_;
  Observer& observer_;

  std::mutex mutex_;
  std::condition_variable wake_;
  std::map<std::uint64_t, Slot> slots_;
  std::atomic<bool> stop_ = false;
  std::thread thread_;
};

}  // namespace silenced
