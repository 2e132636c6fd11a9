#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "core/data/memory_budget.h"
#include "daemon/jobs/job_book.h"

namespace silenced {

// Runs every project's jobs, on threads of low priority. Any thread may call the methods; none
// waits for a job.
class Jobs {
 public:
  Jobs(Store& store, MemoryBudget& budget, Observer& observer);
  // Interrupts the jobs, which the next start resumes.
  ~Jobs();

  // Hears of each committed state of a project. At the first, it takes up the stored jobs.
  void Advance(const std::shared_ptr<const ProjectState>& project);
  void Drop(std::uint64_t project);
  // After the store has recovered from a failure.
  void Reload();
  // No job runs before this, so that the stored projects have their memory first.
  void Begin();

  // Starts or cancels a job, as the writer's part of the request.
  v1::Acknowledgement Change(const std::shared_ptr<const ProjectState>& project,
                             const v1::Request& request, const std::string& digest);

  // Interrupts the running jobs for a moment, so that others may have their memory. False if there
  // are none.
  bool MakeRoom();

  // Returns the reply, or nothing if `respond` will get it later.
  std::optional<v1::Reply> List(std::uint64_t project, const v1::JobsRequest& request,
                                const Respond& respond);
  void AddActive(std::uint64_t project, v1::Status& status);
  // The job whose result the request asks for.
  v1::Job Source(std::uint64_t project, const v1::EdgesRequest& request);

 private:
  using Clock = std::chrono::steady_clock;

  struct Turn {
    std::shared_ptr<const ProjectState> project;
    std::shared_ptr<JobEntry> entry;
  };

  JobBook& Book(std::uint64_t project);
  std::optional<Turn> NextTurn(std::unique_lock<std::mutex>& lock);
  void Take(const Turn& turn, std::unique_lock<std::mutex>& lock);
  void Interrupt();

  Store& store_;
  MemoryBudget& budget_;
  Observer& observer_;

  std::mutex mutex_;
  std::condition_variable wake_;
  std::map<std::uint64_t, JobBook> books_;
  // The jobs at work, by project.
  std::multimap<std::uint64_t, std::shared_ptr<JobEntry>> running_;
  std::uint64_t turns_taken_ = 0;
  Clock::time_point held_until_ = Clock::time_point::max();
  bool stop_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace silenced
