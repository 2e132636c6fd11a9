#include "daemon/project/writer.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/data/text.h"
#include "daemon/history/pins.h"
#include "daemon/log.h"
#include "daemon/project/edits.h"
#include "daemon/project/ingest.h"
#include "daemon/project/settings.h"

namespace silenced {
namespace {

// What a round takes of one client, and of one project, before their other tasks must wait.
constexpr std::size_t kClientBytesInRound = std::size_t{1} << 20;
constexpr std::size_t kProjectBytesInRound = std::size_t{8} << 20;
constexpr std::chrono::minutes kRehearsalLifetime{1};
constexpr std::size_t kMostRehearsals = 16;

v1::Acknowledgement Change(Ledger& ledger, const v1::Request& request, const std::string& digest,
                           const Limits& limits) {
  if (request.has_send()) return Send(ledger, request.send(), digest, limits);
  if (request.has_retract()) return Retract(ledger, request.retract(), digest);
  if (request.has_purge()) return Purge(ledger, request.purge(), digest);
  if (request.has_release()) return Release(ledger, request.release(), digest);
  if (request.has_relabel()) return Relabel(ledger, request.relabel(), digest);
  return Configure(ledger, request.configure(), digest, limits);
}

}  // namespace

Writer::Writer(Store& store, MemoryBudget& budget, const Limits& limits, Observer& observer,
               Compute& compute, Jobs& jobs)
    : store_(store),
      budget_(budget),
      limits_(limits),
      observer_(observer),
      compute_(compute),
      jobs_(jobs) {
  for (const stored::Project& project : store.Projects()) {
    const Ledger& ledger =
        ledgers_.try_emplace(project.name(), store, budget, project).first->second;
    observer_.Committed(ledger.state());
    compute_.Resume(ledger.state());
    jobs_.Advance(ledger.state());
  }
  jobs_.Begin();
  keeper_.emplace(store, [this] { Recover(); });
  thread_ = std::thread(&Writer::Run, this);
}

Writer::~Writer() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  wake_.notify_one();
  thread_.join();
}

void Writer::Submit(Task task) {
  {
    const std::lock_guard lock(mutex_);
    queue_.push_back(std::move(task));
  }
  wake_.notify_one();
}

void Writer::Run() {
  while (true) {
    std::vector<Task> tasks;
    {
      std::unique_lock lock(mutex_);
      wake_.wait(lock, [&] { return stopping_ || !queue_.empty(); });
      if (queue_.empty()) return;
      tasks = NextRound();
    }
    Process(tasks);
  }
}

std::vector<Writer::Task> Writer::NextRound() {
  std::vector<Task> round;
  std::map<std::string, std::size_t> of_client;
  std::map<std::string, std::size_t> of_project;
  for (Task& task : std::exchange(queue_, {})) {
    std::size_t& client = of_client[task.client];
    std::size_t& project = of_project[task.request.project()];
    const bool small = client == 0 && task.bytes < kClientBytesInRound / 4;
    if (client >= kClientBytesInRound || (project >= kProjectBytesInRound && !small)) {
      client = kClientBytesInRound;
      queue_.push_back(std::move(task));
      continue;
    }
    client += task.bytes;
    project += task.bytes;
    round.push_back(std::move(task));
  }
  return round;
}

void Writer::Process(std::vector<Task>& tasks) {
  std::erase_if(tasks, [&](const Task& task) {
    if (task.request.has_backup()) keeper_->Backup(task.request.backup().folder(), task.respond);
    return task.request.has_backup();
  });
  const std::lock_guard turn(turn_);
  std::erase_if(rehearsals_, [now = std::chrono::steady_clock::now()](const auto& entry) {
    return entry.second.expiry < now;
  });
  std::vector<v1::Reply> replies(tasks.size());
  for (std::size_t i = 0; i < tasks.size(); ++i) {
    try {
      *replies[i].mutable_acknowledgement() = Apply(tasks[i].request, tasks[i].digest);
    } catch (const std::exception& error) {
      LogDebug(fmt::format("refused: {}", error.what()));
      replies[i] = ErrorReply();
      if (dynamic_cast<const OverBudget*>(&error) != nullptr &&
          tasks[i].request.send().rehearsal() == 0 && jobs_.MakeRoom()) {
        replies[i] = ErrorReply(
            {ErrorCode::kUnavailable, "a job is giving back the memory that this needs"});
      }
    }
  }
  try {
    store_.Sync();
    if (!stale_) Announce();
  } catch (const std::exception& error) {
    LogDebug(error.what());
    replies.assign(replies.size(), ErrorReply());
    keeper_->Alert();
  }
  for (std::size_t i = 0; i < tasks.size(); ++i) {
    if ((tasks[i].request.has_purge() || tasks[i].request.has_remove()) &&
        !replies[i].has_error()) {
      keeper_->AfterWipe(std::move(replies[i]), tasks[i].respond);
    } else {
      tasks[i].respond(std::move(replies[i]));
    }
  }
}

void Writer::Recover() {
  Database& database = store_.database();
  const bool derived = database.Failed(Family::kResults) && database.Recover(Family::kResults);
  const std::lock_guard turn(turn_);
  if (database.Failed(Family::kTruth) && database.Recover(Family::kTruth)) stale_ = true;
  if (database.Failed(Family::kTruth)) throw Error(ErrorCode::kUnavailable, "no recovery yet");
  if (stale_) {
    Reload();
  } else if (derived) {
    jobs_.Reload();
    for (const auto& [name, ledger] : ledgers_) compute_.Advance(ledger.state(), {});
  }
  if (database.Failed(Family::kResults)) throw Error(ErrorCode::kUnavailable, "no recovery yet");
}

void Writer::Reload() {
  for (const auto& [name, ledger] : ledgers_) deleted_.push_back(ledger.state());
  rehearsals_.clear();
  changed_.clear();
  ledgers_.clear();
  for (const stored::Project& project : store_.Projects()) {
    ledgers_.try_emplace(project.name(), store_, budget_, project);
    changed_.insert(project.name());
    std::erase_if(deleted_, [&](const auto& state) { return state->id == project.id(); });
  }
  jobs_.Reload();
  Announce();
  stale_ = false;
}

v1::Acknowledgement Writer::Apply(const v1::Request& request, const std::string& digest) {
  if (stale_) throw Error(ErrorCode::kUnavailable, "the daemon is recovering; try again");
  if (auto receipt = store_.Receipt(digest)) return std::move(*receipt);
  if (request.has_create()) return Create(request, digest);

  const auto found = ledgers_.find(request.project());
  if (found == ledgers_.end()) throw UnknownProject(request.project());
  Ledger& ledger = found->second;
  const std::shared_ptr<const ProjectState> before = ledger.state();
  if (request.has_remove()) return Delete(before, digest);
  if (request.has_pin() || request.has_unpin()) return ChangePin(store_, *before, request, digest);
  if (request.has_start_job() || request.has_cancel_job()) {
    return jobs_.Change(before, request, digest);
  }

  if (request.send().rehearsal() != 0) {
    return Send(Rehearsal(ledger, request.send().rehearsal()), request.send(), digest, limits_);
  }

  v1::Acknowledgement acknowledgement = Change(ledger, request, digest, limits_);
  if (ledger.state() != before) changed_.insert(request.project());
  return acknowledgement;
}

v1::Acknowledgement Writer::Create(const v1::Request& request, const std::string& digest) {
  const std::string& name = request.project();
  if (ledgers_.contains(name)) {
    throw Error(ErrorCode::kConflict,
                fmt::format("the project {} exists already; choose another name, or delete it",
                            Quoted(name)));
  }
  const stored::Project project = NewProject(name, request.create(), limits_);
  const auto entry = ledgers_.try_emplace(name, store_, budget_, project).first;
  v1::Acknowledgement acknowledgement;
  try {
    Ledger::Draft draft(entry->second);
    draft.SetStudy(entry->second.state()->study);
    entry->second.Commit(draft, digest, acknowledgement);
  } catch (...) {
    ledgers_.erase(entry);
    throw;
  }
  changed_.insert(name);
  LogInfo("created the project " + name);
  return acknowledgement;
}

v1::Acknowledgement Writer::Delete(const std::shared_ptr<const ProjectState>& project,
                                   const std::string& digest) {
  Store::Transaction transaction(store_, project->id);
  transaction.EraseProject(project->name);
  transaction.PutReceipt(digest, {});
  transaction.Write();
  deleted_.push_back(project);
  changed_.erase(project->name);
  ledgers_.erase(project->name);
  LogInfo("deleted the project " + project->name);
  return {};
}

Ledger& Writer::Rehearsal(const Ledger& ledger, std::uint64_t number) {
  const std::pair key(ledger.state()->id, number);
  if (!rehearsals_.contains(key)) {
    if (rehearsals_.size() == kMostRehearsals) {
      rehearsals_.erase(std::min_element(
          rehearsals_.begin(), rehearsals_.end(),
          [](const auto& a, const auto& b) { return a.second.expiry < b.second.expiry; }));
    }
    rehearsals_.emplace(key, DryRun{ledger.Rehearse()});
  }
  DryRun& run = rehearsals_.at(key);
  run.expiry = std::chrono::steady_clock::now() + kRehearsalLifetime;
  return *run.ledger;
}

void Writer::Announce() {
  for (const auto& project : std::exchange(deleted_, {})) {
    observer_.Deleted(project);
    jobs_.Drop(project->id);
    compute_.Drop(project->id);
  }
  for (auto name = changed_.begin(); name != changed_.end(); name = changed_.erase(name)) {
    Ledger& ledger = ledgers_.at(*name);
    jobs_.Advance(ledger.state());
    observer_.Committed(ledger.state());
    compute_.Advance(ledger.state(), ledger.TakeTouched());
  }
}

}  // namespace silenced
