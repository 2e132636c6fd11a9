#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "daemon/project/state.h"
#include "daemon/store/store.h"

namespace silenced {

struct JobEntry {
  stored::Job record;
  // Whether a thread is at work on it, which may be so for a moment after it was cancelled.
  bool busy = false;
  // Whether it ran out of memory beside other jobs, and waits to run by itself.
  bool alone = false;
  // Asks the thread to stop. Unless the job was cancelled, it resumes later.
  std::atomic<bool> interrupt = false;
  std::chrono::steady_clock::time_point waiting_since = std::chrono::steady_clock::now();
  std::vector<Respond> followers;

  v1::Job& summary() { return *record.mutable_summary(); }
  const v1::Job& summary() const { return record.summary(); }
  // Queued or running.
  bool active() const { return summary().state() <= v1::Job::RUNNING; }
  bool reruns() const { return summary().rerun_after() > 0; }

  v1::Reply AsReply() const;
  void Follow(Respond respond);
  void WakeFollowers();
};

// One project's jobs, and the rules for their records. Not thread-safe.
class JobBook {
 public:
  // Reads them; those that were running are queued again.
  JobBook(Store& store, std::shared_ptr<const ProjectState> state);

  // Brings them in line with a store that may have lost or regained writes. A job whose result is
  // gone runs again.
  void Reload();

  // Each is stored with the request's receipt, unsynced.
  v1::Acknowledgement Start(const ProjectState& now, const v1::StartJobRequest& request,
                            const std::string& digest);
  v1::Acknowledgement Cancel(std::uint64_t job, const std::string& digest);

  // Queues the jobs that are due to run again.
  void QueueReruns();
  // A failure is logged: the job would then merely run again after a restart.
  void Save(const JobEntry& entry);

  // Each throws if there is no such job.
  JobEntry& Find(std::uint64_t job) const;
  const JobEntry& NewestNetwork(const std::string& method) const;

  std::shared_ptr<const ProjectState> project;
  std::map<std::uint64_t, std::shared_ptr<JobEntry>> entries;

 private:
  v1::Acknowledgement Commit(const stored::Job& record, const std::string& digest);
  void ForgetOld();
  bool ResultIsGone(const v1::Job& job) const;

  Store& store_;
};

}  // namespace silenced
