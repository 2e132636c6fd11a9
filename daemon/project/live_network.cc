#include "daemon/project/live_network.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <future>
#include <utility>

#include "core/data/parallel.h"
#include "core/ranking/order.h"
#include "core/ranking/publication.h"
#include "daemon/log.h"
#include "proto/wire/convert.h"

namespace silenced {
namespace {

// The usual query then never waits, however small K is.
constexpr std::size_t kLeastExactEdges = 1000;
// A warm refresh seldom lowers the score of the last exact edge by more.
constexpr double kCutOffFall = 0.99;
// A larger delta is not pushed at every subscriber; each fetches a snapshot when it is ready.
constexpr std::size_t kMostDeltaEdges = 20'000;

v1::Event EventFor(const Publication& publication, const Panel& panel) {
  v1::Event event;
  if (publication.entered.size() + publication.left.size() + publication.changed.size() >
      kMostDeltaEdges) {
    event.mutable_resynchronise();
    return event;
  }
  v1::Delta& delta = *event.mutable_delta();
  *delta.mutable_entered() = ToWire(publication.entered, panel.genes());
  *delta.mutable_changed() = ToWire(publication.changed, panel.genes());
  *delta.mutable_left() = ToWire(publication.left, panel.genes());
  delta.mutable_left()->clear_scores();
  delta.mutable_left()->clear_weights();
  return event;
}

// A long refresh runs at a lower priority, so that requests and their clients need not wait for a
// core.
constexpr int kLongRefreshNiceness = 8;

bool TakesLong(const ProjectState& project, std::size_t changes) {
  constexpr std::size_t kFewChanges = 32;
  const std::size_t cells = project.regulators * project.study.panel->size();
  // With no changed experiment, it follows a restart or new settings.
  return cells > (changes == 0 || changes > kFewChanges ? 4'000'000 : 200'000'000);
}

void CountRefresh(const v1::Refresh& refresh, v1::Activity& activity) {
  const double seconds = refresh.milliseconds() / 1000;
  if (refresh.warm()) {
    activity.set_warm_refreshes(activity.warm_refreshes() + 1);
    activity.set_warm_seconds(activity.warm_seconds() + seconds);
  } else {
    activity.set_cold_refreshes(activity.cold_refreshes() + 1);
    activity.set_cold_seconds(activity.cold_seconds() + seconds);
  }
}

}  // namespace

void LiveNetwork::Refresh(const std::shared_ptr<const ProjectState>& project,
                          std::vector<std::uint64_t> touched) {
  auto next = std::make_shared<NetworkState>();
  v1::Event event;
  try {
    const bool is_long = TakesLong(*project, touched.size());
    const auto solve = [&] { event = Solve(*project, std::move(touched), *next); };
    if (is_long) {
      std::async(std::launch::async, [&] {
        RunInBackground(kLongRefreshNiceness);
        solve();
      }).get();
    } else {
      solve();
    }
  } catch (const std::exception&) {
    statistics_.Forget();
    // The purge brings a refresh of its own.
    if (statistics_.Overtaken(*project)) return;
    *next = *network_;
    next->position.set_state(v1::STATE_FAILED);
    next->failure = ErrorReply().error().message();
    next->failed_sequence = project->cut.sequence;
    event.mutable_delta();
    LogWarning(fmt::format("{}: the refresh did not finish: {}", project->name, next->failure));
  }
  next->position.set_revision(network_->position.revision() + 1);
  // Stored first, so that whoever has seen this revision finds it after a crash.
  if (next->failure.empty()) {
    try {
      recorder_.Record(*project, *next);
    } catch (const std::exception& error) {
      LogWarning(fmt::format("{}: the network is not stored: {}", project->name, error.what()));
    }
  }
  network_ = std::move(next);
  observer_.Refreshed(project, network_, std::move(event));
}

v1::Event LiveNetwork::Solve(const ProjectState& project, std::vector<std::uint64_t> touched,
                             NetworkState& next) {
  if (!project.over_budget.empty()) throw Error(ErrorCode::kTooLarge, project.over_budget);
  const auto start = std::chrono::steady_clock::now();
  Estimator& estimator = statistics_.CatchUp(project, std::move(touched));
  const SolveReport report = estimator.Solve(kWarmUpDof);

  const Slack slack{project.settings.top(), project.settings.tolerance()};
  const std::size_t depth = std::max(slack.depth(), kLeastExactEdges);
  const std::vector<Edge>& last = network_->exact;
  const bool settled = report.route == Route::kWarm && last.size() == depth;
  next.exact = estimator.Top(depth, settled ? kCutOffFall * last.back().score : 0);
  next.complete = next.exact.size() < depth;
  Publication publication = Publish(network_->published, next.exact, slack);
  v1::Event event = EventFor(publication, *project.study.panel);
  next.published = std::move(publication.edges);
  const std::chrono::duration<double, std::milli> took = std::chrono::steady_clock::now() - start;

  next.position.set_applied_sequence(project.cut.sequence);
  next.position.set_experiments(estimator.moments().experiments());
  next.position.set_state(project.experiments_needed > 0 ? v1::STATE_WARMING_UP : v1::STATE_LIVE);
  next.activity = network_->activity;
  if (report.route != Route::kNone) {
    next.refresh.emplace().set_warm(report.route == Route::kWarm);
    next.refresh->set_milliseconds(took.count());
    CountRefresh(*next.refresh, next.activity);
    LogDebug(fmt::format(
        "{}: {} refresh of rank {} in {:.2f} ms, residual {:.1e}; {} entered, {} left, {} changed",
        project.name, next.refresh->warm() ? "warm" : "cold", report.rank, took.count(),
        report.residual, publication.entered.size(), publication.left.size(),
        publication.changed.size()));
  }
  return event;
}

const Estimator& LiveNetwork::estimator() {
  if (const Estimator* held = statistics_.estimator()) return *held;
  if (network_->failure.empty())
    throw Error(ErrorCode::kUnavailable, "a refresh is due; try again");
  throw Error(ErrorCode::kInternal, "the last refresh failed: " + network_->failure);
}

Export LiveNetwork::Top(std::size_t count, std::size_t limit, MemoryBudget& budget) {
  count = std::min(count, estimator().pairs());
  CheckExportSize(count, limit);

  struct Held {
    explicit Held(MemoryBudget& from) : reservation(from) {}
    Reservation reservation;
    std::vector<Edge> edges;
  };
  const auto held = std::make_shared<Held>(budget);
  held->reservation.Resize(BestEdges::Bytes(count), "this list of edges",
                           "ask for fewer with --top");
  held->edges = estimator().Top(count);
  return {{held, &held->edges}, held->edges.size(), network_->position};
}

void LiveNetwork::Maintain(const ProjectState& project) {
  try {
    if (statistics_.estimator() != nullptr) statistics_.Maintain(project);
  } catch (const std::exception& error) {
    LogWarning(fmt::format("{}: no checkpoint was saved: {}", project.name, error.what()));
  }
}

}  // namespace silenced
