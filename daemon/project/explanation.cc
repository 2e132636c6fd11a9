#include "daemon/project/explanation.h"

#include <algorithm>
#include <string_view>
#include <unordered_map>

#include "core/explanation/pair.h"
#include "core/explanation/summary.h"
#include "daemon/project/moment.h"
#include "proto/wire/convert.h"

namespace silenced {
namespace {

constexpr std::size_t kListedInExplanation = 10;

// Empty if the gene was not perturbed.
std::string PerturbationOf(const v1::Labels& wire, const std::string& gene) {
  const Labels labels = FromWire(wire);
  for (const PerturbationKind& kind : kPerturbationKinds) {
    if (std::ranges::count(labels.*kind.genes, gene) > 0) return kind.name;
  }
  return {};
}

v1::Explanation ExplanationOf(const EdgeAccount& account, const std::vector<std::string>& genes) {
  v1::Explanation out;
  out.set_regulator(genes[account.edge.regulator]);
  out.set_target(genes[account.edge.target]);
  out.set_correlation(account.correlation);
  out.set_weight(account.edge.weight);
  out.set_score(account.edge.score);
  out.set_rank(account.rank);
  out.set_pairs(account.pairs);
  out.set_direct(account.direct());
  out.set_indirect(account.indirect);
  for (const Mediator& mediator : account.mediators) {
    v1::Explanation::Mediator& added = *out.add_mediators();
    added.set_gene(genes[mediator.gene]);
    added.set_correlation(mediator.correlation);
    added.set_weight(mediator.weight);
    added.set_contribution(mediator.contribution());
  }
  return out;
}

}  // namespace

v1::Explanation Explain(const Store& store, const ProjectState& project, EdgeAccount account,
                        std::size_t most_points) {
  const std::vector<std::string>& genes = project.study.panel->genes();
  KeepChiefMediators(account, genes, kListedInExplanation);
  v1::Explanation out = ExplanationOf(account, genes);

  const std::vector<stored::Record> records = RecordsAt(store, project.id, MomentOf(project));
  EdgeContext context{.experiments = records.size(), .top = project.settings.top()};
  std::unordered_map<std::string_view, std::uint32_t> batches;
  std::vector<PairPoint> points;
  points.reserve(records.size());
  for (const stored::Record& record : records) {
    points.push_back({batches.emplace(record.labels().batch(), batches.size()).first->second,
                      PickPair(project.study.transform, View(store.Values(project.id, record)),
                               record.genes(), {account.edge.regulator, account.edge.target})});
    if (!PerturbationOf(record.labels(), out.regulator()).empty()) ++context.perturbed;
  }
  context.batches = batches.size();
  Weigh(points);

  const auto describe = [&](std::size_t i, v1::Explanation::Point& point) {
    point.set_id(records[i].id());
    point.set_batch(records[i].labels().batch());
    point.set_regulator(points[i].values[0]);
    point.set_target(points[i].values[1]);
    point.set_centred_regulator(points[i].centred[0]);
    point.set_centred_target(points[i].centred[1]);
    point.set_influence(points[i].influence);
    point.set_perturbation(PerturbationOf(records[i].labels(), out.regulator()));
  };
  const std::vector<std::size_t> influential = MostInfluential(points, kListedInExplanation);
  for (const std::size_t i : influential) describe(i, *out.add_influential());
  for (const std::size_t i : Thinned(points.size(), most_points, influential)) {
    describe(i, *out.add_points());
  }
  if (!influential.empty()) {
    context.chief_id = out.influential(0).id();
    context.chief_influence = out.influential(0).influence();
  }
  if (context.perturbed > 0) {
    out.mutable_perturbation()->set_experiments(context.perturbed);
    out.mutable_perturbation()->set_z(account.z.value_or(0));
    out.mutable_perturbation()->set_score_without(account.score_without);
  }
  for (std::string& sentence : SumUp(account, context, genes)) out.add_summary(std::move(sentence));
  return out;
}

}  // namespace silenced
