#include "daemon/net/queries.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "core/data/text.h"
#include "core/explanation/lookup.h"
#include "daemon/history/past.h"
#include "daemon/history/pins.h"
#include "daemon/jobs/job_pages.h"
#include "daemon/project/explanation.h"
#include "daemon/project/listing.h"
#include "daemon/project/live_network.h"

namespace silenced {
namespace {

constexpr std::size_t kDefaultPoints = 2000;
constexpr std::size_t kMostPoints = 100'000;

v1::Reply FirstPage(Pager& pager, const Board::Entry& entry, Export list) {
  list.position = entry.InEpoch(list.position);
  v1::Reply reply;
  *reply.mutable_edges() = pager.First(entry.project, std::move(list));
  return reply;
}

// The queries that the store alone answers.
v1::Reply ReadStore(const Store& store, const ProjectState& project, const v1::Request& request) {
  const Database& database = store.database();
  v1::Reply reply;
  if (request.has_history()) {
    *reply.mutable_history() = TraceHistory(database, project, request.history());
  } else if (request.has_diff()) {
    *reply.mutable_diff() = DiffRevisions(database, project, request.diff());
  } else if (request.has_pins()) {
    *reply.mutable_pins() = ListPins(database, project, request.pins());
  } else {
    *reply.mutable_experiments() = ListExperiments(store, project, request.experiments());
  }
  return reply;
}

// From any thread: responds with what `make` returns on the sockets' thread, unless the project has
// been deleted since it was asked about.
void UnlessDeleted(const Service::Parts& parts, const ProjectState& asked, const Respond& respond,
                   std::function<v1::Reply(const Board::Entry&)> make) {
  parts.mailbox.Post([parts, name = asked.name, id = asked.id, respond, make = std::move(make)] {
    try {
      const Board::Entry& now = parts.board.Find(name);
      if (now.project->id != id) throw UnknownProject(name);
      respond(make(now));
    } catch (const std::exception&) {
      respond(ErrorReply());
    }
  });
}

std::size_t CountAsked(const v1::EdgesRequest& query, const ProjectState& project) {
  if (query.all()) return std::numeric_limits<std::size_t>::max();
  return query.top() > 0 ? query.top() : project.settings.top();
}

Export Neighbours(LiveNetwork& network, const Panel& panel, const std::string& gene,
                  std::size_t count) {
  const auto edges = std::make_shared<std::vector<Edge>>();
  if (panel.size() > 0) *edges = network.estimator().Around(KnownGene(panel, gene), count);
  return {edges, edges->size(), network.position()};
}

}  // namespace

void AskExplanation(const Service::Parts& parts, const v1::Request& request,
                    const Respond& respond) {
  const Board::Entry& entry = parts.board.Find(request.project());
  const auto answer = [parts, query = request.explain(), epoch = entry.epoch, respond](
                          LiveNetwork& network,
                          const std::shared_ptr<const ProjectState>& project) {
    if (project->experiments_needed > 0) {
      throw Error(fmt::format("{} is warming up and has no edges to explain; send {}",
                              Quoted(project->name),
                              Count(project->experiments_needed, "more experiment")));
    }
    const auto [regulator, target] = RequirePair(project->study, query.regulator(), query.target());
    const std::size_t points = query.most_points() == 0
                                   ? kDefaultPoints
                                   : std::min<std::size_t>(query.most_points(), kMostPoints);
    v1::Position position = network.position();
    position.set_epoch(epoch);
    const Respond finish = [parts, project, respond](const v1::Reply& reply) {
      UnlessDeleted(parts, *project, respond, [reply](const Board::Entry&) { return reply; });
    };
    parts.readers.Ask(
        [=, account = network.estimator().Account(regulator, target)] {
          v1::Reply reply;
          *reply.mutable_explanation() = Explain(parts.store, *project, account, points);
          *reply.mutable_explanation()->mutable_position() = position;
          finish(std::move(reply));
        },
        finish);
  };
  parts.compute.Ask(entry.project->id, {answer, respond});
}

std::optional<v1::Reply> EdgesAtHand(const Service::Parts& parts, const v1::Request& request) {
  const v1::EdgesRequest& query = request.edges();
  const int sources = int{AsksForJob(query)} + int{query.has_at()} + int{!query.gene().empty()};
  if (query.page().empty() && (sources > 1 || (query.job() != 0 && !query.method().empty()))) {
    throw Error(
        "give only one of --method, --job, --at and --gene; a gene's edges and the history are "
        "those of the live network");
  }
  if (AsksForJob(query)) return std::nullopt;
  if (!query.page().empty()) {
    v1::Reply reply;
    *reply.mutable_edges() = parts.pager.Next(request.project(), query.page());
    return reply;
  }
  const Board::Entry& entry = parts.board.Find(request.project());
  const std::shared_ptr<const NetworkState>& network = entry.network;
  const std::size_t count = CountAsked(query, *entry.project);
  if (sources > 0 || (!network->complete && count > network->exact.size())) return std::nullopt;
  return FirstPage(
      parts.pager, entry,
      {{network, &network->exact}, std::min(count, network->exact.size()), network->position});
}

void AskEdges(const Service::Parts& parts, const v1::Request& request, std::size_t limit,
              const Respond& respond) {
  const v1::EdgesRequest& query = request.edges();
  const std::shared_ptr<const ProjectState> project = parts.board.Find(request.project()).project;
  const std::size_t count = CountAsked(query, *project);
  const auto deliver = [parts, project, respond](const Export& list) {
    UnlessDeleted(parts, *project, respond, [parts, list](const Board::Entry& now) {
      return FirstPage(parts.pager, now, list);
    });
  };
  if (AsksForJob(query)) {
    parts.readers.Ask(
        [=] {
          v1::Reply reply;
          *reply.mutable_edges() = JobPage(parts.store, parts.jobs, *project, query);
          respond(std::move(reply));
        },
        respond);
  } else if (query.has_at()) {
    parts.readers.Ask(
        [=] { deliver(PastEdges(PastAt(parts.store.database(), *project, query.at()), count)); },
        respond);
  } else {
    const auto answer = [=](LiveNetwork& network, const std::shared_ptr<const ProjectState>& now) {
      deliver(query.gene().empty() ? network.Top(count, limit, parts.budget)
                                   : Neighbours(network, *now->study.panel, query.gene(), count));
    };
    parts.compute.Ask(project->id, {answer, respond});
  }
}

void AskStore(const Service::Parts& parts, const v1::Request& request, const Respond& respond) {
  const std::shared_ptr<const ProjectState> project = parts.board.Find(request.project()).project;
  parts.readers.Ask([=] { respond(ReadStore(parts.store, *project, request)); }, respond);
}

}  // namespace silenced
