#include "daemon/project/compute.h"

#include <algorithm>
#include <utility>

#include "core/matrix/threads.h"
#include "daemon/log.h"
#include "daemon/project/live_network.h"

namespace silenced {
namespace {

// A round of changes this large is taken for part of a bulk load.
constexpr std::size_t kBulkBytes = std::size_t{8} << 20;
constexpr std::chrono::milliseconds kBulkPause{250};
constexpr std::chrono::seconds kLongestBulkDelay{3};

}  // namespace

Compute::Compute(Store& store, const Config& config, Observer& observer)
    : store_(store), config_(config), observer_(observer), thread_([this] {
        SetThreads(config_.threads);
        LogInfo("computing with " + DescribeNumerics());
        while (std::optional<Slot> turn = NextTurn()) Take(*turn);
      }) {}

Compute::~Compute() {
  {
    const std::lock_guard lock(mutex_);
    stop_ = true;
  }
  wake_.notify_one();
  thread_.join();
}

void Compute::Resume(const std::shared_ptr<const ProjectState>& project) {
  const auto stored = std::make_shared<const NetworkState>(store_.Network(project->id));
  v1::Event event;
  event.mutable_heartbeat();
  observer_.Refreshed(project, stored, std::move(event));
  {
    const std::lock_guard lock(mutex_);
    slots_[project->id].network = std::make_shared<LiveNetwork>(store_, observer_, stop_, stored);
  }
  Advance(project, {});
}

void Compute::Advance(const std::shared_ptr<const ProjectState>& project,
                      const std::vector<std::uint64_t>& touched) {
  {
    const std::lock_guard lock(mutex_);
    Slot& slot = slots_[project->id];
    if (!slot.network) {
      slot.network = std::make_shared<LiveNetwork>(store_, observer_, stop_,
                                                   std::make_shared<const NetworkState>());
    }
    const Clock::time_point now = Clock::now();
    if (!slot.work.refresh) slot.latest = now + kLongestBulkDelay;
    if (slot.project &&
        project->progress.value_bytes() > slot.project->progress.value_bytes() + kBulkBytes) {
      slot.pause = now + kBulkPause;
    }
    slot.project = project;
    slot.work.refresh = true;
    slot.work.touched.insert(slot.work.touched.end(), touched.begin(), touched.end());
  }
  wake_.notify_one();
}

void Compute::Drop(std::uint64_t project) {
  Change(project, [](Work& work) { work.drop = work.hurried = true; });
}

void Compute::Hurry(std::uint64_t project) {
  Change(project, [](Work& work) { work.hurried |= work.refresh; });
}

void Compute::Ask(std::uint64_t project, Query query) {
  if (Change(project, [&](Work& work) {
        work.queries.push_back(std::move(query));
        work.hurried = true;
      })) {
    return;
  }
  throw ProjectInFlux();
}

bool Compute::Change(std::uint64_t project, const std::function<void(Work&)>& change) {
  {
    const std::lock_guard lock(mutex_);
    const auto found = slots_.find(project);
    if (found == slots_.end()) return false;
    change(found->second.work);
  }
  wake_.notify_one();
  return true;
}

std::optional<Compute::Slot> Compute::NextTurn() {
  std::unique_lock lock(mutex_);
  while (!stop_) {
    // Of the slots that are due, the one whose last turn is longest ago.
    const Clock::time_point now = Clock::now();
    Clock::time_point soonest = Clock::time_point::max();
    Slot* next = nullptr;
    for (auto& [id, slot] : slots_) {
      if (!slot.work.refresh && !slot.work.hurried) continue;
      const auto due = slot.work.hurried ? now
                                         : std::max(slot.turn + config_.refresh_interval,
                                                    std::min(slot.pause, slot.latest));
      soonest = std::min(soonest, due);
      if (due <= now && (next == nullptr || slot.turn < next->turn)) next = &slot;
    }
    if (next == nullptr) {
      wake_.wait_until(lock, soonest);
      continue;
    }
    next->turn = now;
    Slot turn{next->project, next->network, std::exchange(next->work, {})};
    // One query a turn, so that refreshes and other projects come between.
    if (std::vector<Query>& queries = turn.work.queries; queries.size() > 1 && !turn.work.drop) {
      next->work = {.hurried = true, .queries = {queries.begin() + 1, queries.end()}};
      queries.resize(1);
    }
    if (turn.work.drop) slots_.erase(turn.project->id);
    return turn;
  }
  return std::nullopt;
}

void Compute::Take(Slot& turn) {
  Work& work = turn.work;
  if (work.refresh && !work.drop) turn.network->Refresh(turn.project, std::move(work.touched));
  for (const Query& query : work.queries) {
    try {
      if (work.drop) throw UnknownProject(turn.project->name);
      query.answer(*turn.network, turn.project);
    } catch (const std::exception&) {
      query.refuse(ErrorReply());
    }
  }
  if (!work.drop) return turn.network->Maintain(*turn.project);
  store_.EraseDerived(turn.project->id);
}

}  // namespace silenced
