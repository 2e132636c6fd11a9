#include "daemon/net/gene_queries.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/data/text.h"
#include "core/explanation/lookup.h"
#include "daemon/project/explanation.h"
#include "daemon/project/live_network.h"

namespace silenced {
namespace {

constexpr std::size_t kDefaultPoints = 2000;
constexpr std::size_t kMostPoints = 100'000;

// A deletion during the pass over the values spoils its outcome, whatever that is.
Respond UnlessDeleted(const Service::Parts& parts, const Board::Entry& entry,
                      const Respond& respond) {
  return [parts, asked = entry.project, respond](v1::Reply reply) {
    parts.mailbox.Post([=, reply = std::move(reply)] {
      try {
        const Board::Entry& now = parts.board.Find(asked->name);
        if (now.project->id != asked->id) throw UnknownProject(asked->name);
        respond(reply);
      } catch (const std::exception&) {
        respond(ErrorReply());
      }
    });
  };
}

}  // namespace

void AskExplanation(const Service::Parts& parts, const v1::Request& request,
                    const Respond& respond) {
  const Board::Entry& entry = parts.board.Find(request.project());
  const auto answer = [parts, query = request.explain(), epoch = entry.epoch,
                       finish = UnlessDeleted(parts, entry, respond)](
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
    parts.readers.Ask(
        [&store = parts.store, project, position, points,
         account = network.estimator().Account(regulator, target)] {
          v1::Reply reply;
          *reply.mutable_explanation() = Explain(store, *project, account, points);
          *reply.mutable_explanation()->mutable_position() = position;
          return reply;
        },
        finish);
  };
  parts.compute.Ask(entry.project->id, {answer, respond});
}

void AskNeighbours(const Service::Parts& parts, const v1::Request& request, std::size_t count,
                   std::function<void(Export)> deliver, const Respond& respond) {
  const auto answer = [name = request.edges().gene(), count, deliver = std::move(deliver)](
                          LiveNetwork& network,
                          const std::shared_ptr<const ProjectState>& project) {
    const Panel& panel = *project->study.panel;
    const auto edges = std::make_shared<std::vector<Edge>>();
    if (panel.size() > 0) *edges = network.estimator().Around(KnownGene(panel, name), count);
    deliver({edges, edges->size(), network.position()});
  };
  parts.compute.Ask(parts.board.Find(request.project()).project->id, {answer, respond});
}

}  // namespace silenced
