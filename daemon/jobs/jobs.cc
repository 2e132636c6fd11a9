#include "daemon/jobs/jobs.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/data/parallel.h"
#include "daemon/jobs/job_run.h"
#include "daemon/log.h"

namespace silenced {
namespace {

// So that a short job need not wait for one that takes days. A project gets all but one.
constexpr std::size_t kJobsAtOnce = 3;
// Long enough for the sender who needed the room to try again.
constexpr std::chrono::seconds kRoomHeld{2};

}  // namespace

Jobs::Jobs(Store& store, MemoryBudget& budget, Observer& observer)
    : store_(store), budget_(budget), observer_(observer) {
  while (threads_.size() < kJobsAtOnce) {
    threads_.emplace_back([this] {
      RunInBackground(10);
      std::unique_lock lock(mutex_);
      while (const std::optional<Turn> turn = NextTurn(lock)) Take(*turn, lock);
    });
  }
}

Jobs::~Jobs() {
  {
    const std::lock_guard lock(mutex_);
    stop_ = true;
    Interrupt();
  }
  wake_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

void Jobs::Begin() {
  const std::lock_guard lock(mutex_);
  held_until_ = {};
  wake_.notify_all();
}

void Jobs::Advance(const std::shared_ptr<const ProjectState>& project) {
  const std::lock_guard lock(mutex_);
  JobBook& book = books_.try_emplace(project->id, store_, project).first->second;
  book.project = project;
  book.QueueReruns();
  const auto queued = [](const auto& job) {
    return job.second->summary().state() == v1::Job::QUEUED;
  };
  if (std::any_of(book.entries.begin(), book.entries.end(), queued)) wake_.notify_all();
}

void Jobs::Reload() {
  const std::lock_guard lock(mutex_);
  for (auto& [project, book] : books_) book.Reload();
  wake_.notify_all();
}

void Jobs::Drop(std::uint64_t project) {
  const std::lock_guard lock(mutex_);
  const auto book = books_.extract(project);
  if (!book) return;
  for (const auto& [id, entry] : book.mapped().entries) {
    entry->summary().set_state(v1::Job::CANCELLED);
    entry->interrupt = true;
    entry->WakeFollowers();
  }
}

v1::Acknowledgement Jobs::Change(const std::shared_ptr<const ProjectState>& project,
                                 const v1::Request& request, const std::string& digest) {
  const std::lock_guard lock(mutex_);
  JobBook& book = books_.try_emplace(project->id, store_, project).first->second;
  book.project = project;
  if (request.has_start_job()) {
    wake_.notify_all();
    return book.Start(*project, request.start_job(), digest);
  }
  v1::Acknowledgement answer = book.Cancel(request.cancel_job().job(), digest);
  observer_.JobEnded(project, book.Find(answer.job()).summary());
  return answer;
}

bool Jobs::MakeRoom() {
  const std::lock_guard lock(mutex_);
  if (running_.empty()) return false;
  held_until_ = Clock::now() + kRoomHeld;
  Interrupt();
  return true;
}

void Jobs::Interrupt() {
  for (const auto& job : running_) job.second->interrupt = true;
}

JobBook& Jobs::Book(std::uint64_t project) {
  if (const auto found = books_.find(project); found != books_.end()) return found->second;
  throw ProjectInFlux();
}

std::optional<v1::Reply> Jobs::List(std::uint64_t project, const v1::JobsRequest& request,
                                    const Respond& respond) {
  const std::lock_guard lock(mutex_);
  JobBook& book = Book(project);
  if (request.job() != 0) {
    JobEntry& entry = book.Find(request.job());
    if (!request.follow() || !entry.active()) return entry.AsReply();
    entry.Follow(respond);
    return std::nullopt;
  }
  v1::Reply reply;
  v1::JobList& list = *reply.mutable_jobs();
  for (const auto& [id, entry] : book.entries) *list.add_jobs() = entry->summary();
  return reply;
}

void Jobs::AddActive(std::uint64_t project, v1::Status& status) {
  const std::lock_guard lock(mutex_);
  const auto found = books_.find(project);
  if (found == books_.end()) return;
  for (const auto& [id, entry] : found->second.entries) {
    if (entry->active()) *status.add_jobs() = entry->summary();
  }
}

v1::Job Jobs::Source(std::uint64_t project, const v1::EdgesRequest& request) {
  const std::lock_guard lock(mutex_);
  const JobBook& book = Book(project);
  return (request.job() != 0 ? book.Find(request.job()) : book.NewestNetwork(request.method()))
      .summary();
}

std::optional<Jobs::Turn> Jobs::NextTurn(std::unique_lock<std::mutex>& lock) {
  while (!stop_) {
    if (Clock::now() < held_until_) {
      wake_.wait_until(lock, held_until_);
      continue;
    }
    // The job that has waited longest.
    std::optional<Turn> next;
    for (const auto& [project, book] : books_) {
      if (running_.count(project) == kJobsAtOnce - 1) continue;
      for (const auto& [id, entry] : book.entries) {
        if (entry->summary().state() != v1::Job::QUEUED) continue;
        if (entry->alone && !running_.empty()) continue;
        if (!next || entry->waiting_since < next->entry->waiting_since)
          next = {book.project, entry};
      }
    }
    if (next) return next;
    wake_.wait(lock);
  }
  return std::nullopt;
}

void Jobs::Take(const Turn& turn, std::unique_lock<std::mutex>& lock) {
  JobEntry& entry = *turn.entry;
  v1::Job& job = entry.summary();
  const auto place = running_.emplace(turn.project->id, turn.entry);
  const bool began_alone = running_.size() == 1;
  const std::uint64_t turn_number = ++turns_taken_;
  entry.busy = true;
  entry.interrupt = false;
  job.set_state(v1::Job::RUNNING);
  job.clear_failure();
  const stored::Job record = entry.record;
  lock.unlock();

  const JobProgress progress = [&](double share, std::optional<double> seconds) {
    const std::lock_guard guard(mutex_);
    if (!entry.active()) return;
    job.set_progress(share);
    if (seconds) job.set_eta_seconds(*seconds);
    entry.WakeFollowers();
  };
  std::optional<v1::Job::Result> result;
  v1::Error failure;
  bool over_budget = false;
  try {
    result = RunJob(store_, budget_, *turn.project, record, entry.interrupt, progress);
  } catch (const std::exception& error) {
    failure = ErrorReply().error();
    over_budget = dynamic_cast<const OverBudget*>(&error) != nullptr;
  }

  lock.lock();
  running_.erase(place);
  wake_.notify_all();
  entry.busy = false;
  entry.alone = over_budget && !(began_alone && turn_number == turns_taken_);
  entry.waiting_since = Clock::now();
  job.clear_eta_seconds();
  const auto found = books_.find(turn.project->id);
  if (found == books_.end()) return store_.EraseDerived(turn.project->id);
  JobBook& book = found->second;
  if (job.state() == v1::Job::CANCELLED) return book.Save(entry);
  if (!result && (entry.interrupt || entry.alone || failure.retryable())) {
    if (!entry.interrupt) {
      job.set_failure(failure.message());
      entry.WakeFollowers();
      if (!entry.alone) held_until_ = Clock::now() + kRoomHeld;
    }
    return job.set_state(v1::Job::QUEUED);
  }
  job.set_state(result ? v1::Job::DONE : v1::Job::FAILED);
  job.set_failure(failure.message());
  if (result) {
    job.set_progress(1);
    *job.mutable_result() = std::move(*result);
  }
  LogInfo(fmt::format("{}: job {} ({}) {}", turn.project->name, job.id(), job.title(),
                      result ? "is done" : "failed: " + job.failure()));
  book.Save(entry);
  entry.WakeFollowers();
  observer_.JobEnded(book.project, job);
  book.QueueReruns();
}

}  // namespace silenced
