#include "daemon/history/past.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "core/data/text.h"
#include "daemon/store/keys.h"
#include "daemon/store/parsing.h"
#include "proto/wire/convert.h"

namespace silenced {
namespace {

std::uint64_t ChooseRevision(const std::vector<v1::Revision>& kept, const v1::When& when) {
  if (kept.empty()) throw Error(ErrorCode::kNotFound, "the project has no revision yet");
  if (when.has_unix_milliseconds()) {
    const auto later = std::ranges::upper_bound(kept, when.unix_milliseconds(), {},
                                                &v1::Revision::unix_milliseconds);
    if (later != kept.begin()) return std::prev(later)->revision();
    throw Error(ErrorCode::kNotFound,
                fmt::format("the project's history begins later, with revision {} at {}",
                            kept.front().revision(), UtcTime(kept.front().unix_milliseconds())));
  }
  if (!when.has_revision()) return kept.back().revision();
  const auto next = std::ranges::lower_bound(kept, when.revision(), {}, &v1::Revision::revision);
  if (next != kept.end() && next->revision() == when.revision()) return when.revision();
  if (next == kept.begin() || next == kept.end()) {
    throw Error(ErrorCode::kNotFound,
                fmt::format("there is no revision {}; the history goes from {} to {}",
                            when.revision(), kept.front().revision(), kept.back().revision()));
  }
  throw Error(ErrorCode::kNotFound,
              fmt::format("revision {} is not kept; the nearest are {} and {}", when.revision(),
                          std::prev(next)->revision(), next->revision()));
}

// A list of a Diff in the making.
struct DiffPart {
  std::vector<Edge> edges;
  std::vector<Column> before{{"score_before"}, {"weight_before"}};

  void Add(const Edge& then, const Edge& now) {
    edges.push_back(now);
    before[0].numbers.push_back(then.score);
    before[1].numbers.push_back(then.weight);
  }
  v1::EdgeList Wire(const Panel& panel) const {
    v1::EdgeList list = ToWire(edges, panel.genes());
    *list.mutable_columns() = ToWire(before, 0, edges.size());
    return list;
  }
};

class RankedEdges {
 public:
  explicit RankedEdges(const stored::Past& past) : edges(Unpack(past.exact())) {
    for (const Edge& edge : edges) ranks_.emplace(edge.key(), ranks_.size());
  }

  bool InTop(const Edge& edge, std::size_t top) const {
    const auto found = ranks_.find(edge.key());
    return found != ranks_.end() && found->second < top;
  }
  // The same pair, with its values here.
  Edge Like(const Edge& edge) const {
    const auto found = ranks_.find(edge.key());
    return found != ranks_.end() ? edges[found->second]
                                 : Edge{edge.regulator, edge.target, kMissing, kMissing};
  }

  std::vector<Edge> edges;

 private:
  std::unordered_map<std::uint64_t, std::size_t> ranks_;
};

}  // namespace

std::vector<v1::Revision> KeptRevisions(const Database& database, std::uint64_t project) {
  return AllStored<v1::Revision>(database, keys::Revisions(project), Family::kResults);
}

stored::Past PastAt(const Database& database, const ProjectState& project, const v1::When& when) {
  if (when.has_pin()) {
    if (auto past = FindStored<stored::Past>(database, keys::Pinned(project.id, when.pin()))) {
      return std::move(*past);
    }
    throw Error(ErrorCode::kNotFound,
                fmt::format("the project has no pin {}; `silence pin list {}` shows its pins",
                            Quoted(when.pin()), project.name));
  }
  const std::uint64_t revision = ChooseRevision(KeptRevisions(database, project.id), when);
  auto past =
      FindStored<stored::Past>(database, keys::Past(project.id, revision), Family::kResults);
  // It was thinned out just now, or has genes that `project` does not know yet.
  if (!past || past->moment().genes() > project.study.panel->size()) {
    throw Error(ErrorCode::kUnavailable, "the history has just changed; try again");
  }
  auto list = FindStored<v1::Genes>(database, keys::Regulators(project.id, past->regulators()),
                                    Family::kResults);
  if (!list) throw Damaged("a list of regulators is missing");
  past->mutable_moment()->mutable_regulators()->Swap(list->mutable_regulators());
  return std::move(*past);
}

Export PastEdges(const stored::Past& past, std::size_t count) {
  Export list{std::make_shared<const std::vector<Edge>>(Unpack(past.exact()))};
  list.count = std::min(count, list.edges->size());
  list.position.set_revision(past.revision().revision());
  list.position.set_applied_sequence(past.revision().sequence());
  list.position.set_experiments(past.revision().experiments());
  list.position.set_state(list.edges->empty() ? v1::STATE_WARMING_UP : v1::STATE_LIVE);
  list.revision = past.revision();
  return list;
}

v1::History TraceHistory(const Database& database, const ProjectState& project,
                         const v1::HistoryRequest& request) {
  v1::History history;
  if (request.regulator().empty() && request.target().empty()) {
    const std::vector<v1::Revision> kept = KeptRevisions(database, project.id);
    history.mutable_revisions()->Assign(kept.begin(), kept.end());
    return history;
  }
  const std::uint32_t regulator = KnownGene(*project.study.panel, request.regulator());
  const std::uint32_t target = KnownGene(*project.study.panel, request.target());
  const auto trace = [&](std::string_view bytes) {
    const auto past = ParseStored<stored::Past>(bytes);
    const stored::Edges& edges = past.exact();
    int i = 0;
    while (i < edges.scores_size() &&
           (edges.regulators(i) != regulator || edges.targets(i) != target)) {
      ++i;
    }
    const bool kept = i < edges.scores_size();
    *history.add_revisions() = past.revision();
    history.add_scores(kept ? edges.scores(i) : kMissing);
    history.add_weights(kept ? edges.weights(i) : kMissing);
    history.add_ranks(kept ? i + 1 : 0);
    return true;
  };
  database.Scan(keys::Pasts(project.id), {}, trace, Family::kResults);
  return history;
}

v1::Diff DiffRevisions(const Database& database, const ProjectState& project,
                       const v1::DiffRequest& request) {
  const stored::Past before = PastAt(database, project, request.before());
  const stored::Past after = PastAt(database, project, request.after());
  std::size_t top = request.top() > 0 ? request.top() : project.settings.top();
  for (const stored::Past* past : {&before, &after}) {
    if (!past->complete()) top = std::min(top, past->revision().edges());
  }
  const RankedEdges then(before);
  const RankedEdges now(after);
  const auto moved = [&](double from, double to) {
    return std::abs(to - from) > project.settings.tolerance() * std::abs(to);
  };
  DiffPart entered;
  DiffPart left;
  DiffPart changed;
  for (const Edge& edge : std::span(now.edges).first(std::min(top, now.edges.size()))) {
    const Edge was = then.Like(edge);
    if (!then.InTop(edge, top)) {
      entered.Add(was, edge);
    } else if (moved(was.score, edge.score) || moved(was.weight, edge.weight)) {
      changed.Add(was, edge);
    }
  }
  for (const Edge& edge : std::span(then.edges).first(std::min(top, then.edges.size()))) {
    if (!now.InTop(edge, top)) left.Add(edge, now.Like(edge));
  }
  v1::Diff diff;
  *diff.mutable_before() = before.revision();
  *diff.mutable_after() = after.revision();
  *diff.mutable_entered() = entered.Wire(*project.study.panel);
  *diff.mutable_left() = left.Wire(*project.study.panel);
  *diff.mutable_changed() = changed.Wire(*project.study.panel);
  diff.set_top(top);
  return diff;
}

}  // namespace silenced
