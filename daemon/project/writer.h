#pragma once

#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <thread>
#include <vector>

#include "core/data/limits.h"
#include "daemon/jobs/jobs.h"
#include "daemon/project/compute.h"
#include "daemon/project/keeper.h"
#include "daemon/project/ledger.h"

namespace silenced {

// The thread that changes what is stored. It applies all waiting requests, syncs once, and only
// then lets anyone know.
class Writer {
 public:
  struct Task {
    v1::Request request;
    // Of the request's bytes, which a retry repeats.
    std::string digest;
    std::size_t bytes = 0;
    Respond respond;
    // The tasks of one client are applied in order.
    std::string client;
  };

  // Announces the stored projects before it returns.
  Writer(Store& store, MemoryBudget& budget, const Limits& limits, Observer& observer,
         Compute& compute, Jobs& jobs);
  // Finishes the tasks that it has accepted.
  ~Writer();

  // From any thread. The caller bounds what is waiting.
  void Submit(Task task);

 private:
  void Run();
  // Takes a fair share of the queue for each client and project.
  std::vector<Task> NextRound();
  void Process(std::vector<Task>& tasks);
  v1::Acknowledgement Apply(const v1::Request& request, const std::string& digest);
  v1::Acknowledgement Create(const v1::Request& request, const std::string& digest);
  v1::Acknowledgement Delete(const std::shared_ptr<const ProjectState>& project,
                             const std::string& digest);
  Ledger& Rehearsal(const Ledger& ledger, std::uint64_t number);
  void Announce();
  // On the keeper's thread. Throws while a failure lasts.
  void Recover();
  // Forgets what it took to be stored, and reads what is.
  void Reload();

  Store& store_;
  MemoryBudget& budget_;
  Limits limits_;
  Observer& observer_;
  Compute& compute_;
  Jobs& jobs_;

  // Held for a round or a recovery. It guards the members down to `mutex_`.
  std::mutex turn_;
  // The store has been opened anew, and the ledgers have not been read since.
  bool stale_ = false;
  std::map<std::string, Ledger> ledgers_;
  struct DryRun {
    std::unique_ptr<Ledger> ledger;
    std::chrono::steady_clock::time_point expiry;
  };
  // By project and the sender's number.
  std::map<std::pair<std::uint64_t, std::uint64_t>, DryRun> rehearsals_;
  // What has happened since the last successful sync.
  std::set<std::string> changed_;
  std::vector<std::shared_ptr<const ProjectState>> deleted_;

  std::mutex mutex_;
  std::condition_variable wake_;
  std::vector<Task> queue_;
  bool stopping_ = false;
  std::optional<Keeper> keeper_;
  std::thread thread_;
};

}  // namespace silenced
