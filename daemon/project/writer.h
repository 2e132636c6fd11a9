#pragma once

#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <thread>
#include <vector>

#include "core/data/limits.h"
#include "daemon/jobs/jobs.h"
#include "daemon/project/compute.h"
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
  };

  // Announces the stored projects before it returns.
  Writer(Store& store, MemoryBudget& budget, const Limits& limits, Observer& observer,
         Compute& compute, Jobs& jobs);
  // Finishes the tasks that it has accepted.
  ~Writer();

  // From any thread. Throws a retryable error if too many bytes are waiting.
  void Submit(Task task);

 private:
  void Run();
  void Process(std::vector<Task>& tasks);
  v1::Acknowledgement Apply(const v1::Request& request, const std::string& digest);
  v1::Acknowledgement Create(const v1::Request& request, const std::string& digest);
  v1::Acknowledgement Delete(const std::shared_ptr<const ProjectState>& project,
                             const std::string& digest);
  Ledger& Rehearsal(const Ledger& ledger, std::uint64_t number);
  void Announce();

  Store& store_;
  MemoryBudget& budget_;
  Limits limits_;
  Observer& observer_;
  Compute& compute_;
  Jobs& jobs_;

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
  std::size_t queued_bytes_ = 0;
  bool stopping_ = false;
  std::thread thread_;
};

}  // namespace silenced
