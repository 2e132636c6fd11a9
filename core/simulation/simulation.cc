#include "core/simulation/simulation.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/data/error.h"
#include "core/data/parallel.h"
#include "core/data/random.h"

namespace silenced {
namespace {

// S33 has no influx. It keeps every node alive if each has two regulators.
double UsualInflux(Kinetics kinetics, const Topology& topology) {
  if (kinetics == Kinetics::kRepression) return 1;
  for (std::size_t node = 0; node < topology.nodes(); ++node) {
    if (topology.RegulatorsOf(node).size() < 2) return 1;
  }
  return 0;
}

std::size_t EnsemblesFor(std::size_t copies) {
  return (copies + Ensemble::kLanes - 1) / Ensemble::kLanes;
}

}  // namespace

void SimulationOptions::Check() const {
  topology.Check();
  if (!size) return;
  if (perturbation == nullptr || perturbation->genes == &Labels::knockout) {
    throw Error("only a knockdown or an overexpression has a size");
  }
  if (perturbation->dose < 0 && *size > 1) {
    throw Error("a knockdown cannot remove more than the whole level, which is a size of 1");
  }
}

Simulation::Simulation(const SimulationOptions& options)
    : options_(options), topology_(MakeTopology(options.topology, options.seed)) {
  options.Check();
  Observe();
  dynamics_ = {options.kinetics, options.influx.value_or(UsualInflux(options.kinetics, topology_))};
  resting_ = RestingLevels(topology_, dynamics_);
}

void Simulation::Observe() {
  const std::uint32_t nodes = topology_.nodes();
  const std::vector<std::uint32_t> turns =
      PortableRandom(options_.seed, DrawnFor::kHiding).Permutation(nodes);
  const double hidden = std::round(options_.hidden * nodes);
  constexpr std::uint32_t kUnseen = ~std::uint32_t{0};
  std::vector<std::uint32_t> gene_of(nodes, kUnseen);
  for (std::uint32_t node = 0; node < nodes; ++node) {
    if (turns[node] < hidden) continue;
    gene_of[node] = static_cast<std::uint32_t>(nodes_.size());
    nodes_.push_back(node);
    genes_.push_back(fmt::format("G{}", node + 1));
  }
  for (const std::uint32_t target : nodes_) {
    for (const std::uint32_t regulator : topology_.RegulatorsOf(target)) {
      if (gene_of[regulator] != kUnseen) links_.push_back({gene_of[regulator], gene_of[target]});
    }
  }
  if (links_.empty()) throw Error("no link is left among the visible nodes; hide fewer");
  std::sort(links_.begin(), links_.end(),
            [](const Edge& left, const Edge& right) { return left.key() < right.key(); });
  for (const Edge& link : links_) regulators_.push_back(link.regulator);
  regulators_.erase(std::unique(regulators_.begin(), regulators_.end()), regulators_.end());
}

std::vector<std::string> Simulation::Regulators() const {
  std::vector<std::string> names;
  names.reserve(regulators_.size());
  for (const std::uint32_t gene : regulators_) names.push_back(genes_[gene]);
  return names;
}

std::optional<std::uint32_t> Simulation::PerturbedIn(std::size_t experiment) const {
  const std::size_t turn = experiment % round();
  if (options_.perturbation == nullptr || turn == 0) return std::nullopt;
  return regulators_[turn - 1];
}

double Simulation::HeldLevel(std::uint32_t node) const {
  const double dose = options_.perturbation->dose;
  return resting_[node] * (1 + std::copysign(options_.size.value_or(dose), dose));
}

Ensemble Simulation::Run(std::size_t first) const {
  Ensemble ensemble(topology_, dynamics_, resting_);
  for (std::size_t lane = 0; lane < Ensemble::kLanes; ++lane) {
    PortableRandom random(options_.seed, DrawnFor::kVariation, first + lane);
    for (std::size_t node = 0; node < resting_.size(); ++node) {
      ensemble.SetProduction(lane, node, random.Factor(options_.variation));
    }
    if (const std::optional<std::uint32_t> gene = PerturbedIn(first + lane)) {
      ensemble.Hold(lane, nodes_[*gene], HeldLevel(nodes_[*gene]));
    }
  }
  ensemble.Settle();
  return ensemble;
}

Experiment Simulation::Measure(const Ensemble& ensemble, std::size_t experiment) const {
  Experiment result{.id = fmt::format("E{}", experiment + 1)};
  PortableRandom random(options_.seed, DrawnFor::kNoise, experiment);
  result.values.values.reserve(nodes_.size());
  for (const std::uint32_t node : nodes_) {
    const double level = std::max(ensemble.level(experiment % Ensemble::kLanes, node), 0.0);
    result.values.values.push_back(level * random.Factor(options_.noise));
  }
  if (const std::optional<std::uint32_t> gene = PerturbedIn(experiment)) {
    (result.labels.*options_.perturbation->genes).push_back(genes_[*gene]);
  }
  return result;
}

// An ensemble steps until its slowest copy rests. So that the last bits do not depend on the range
// asked for, an experiment always runs beside the same others.
std::vector<Experiment> Simulation::Experiments(std::size_t first, std::size_t count) const {
  std::vector<Experiment> experiments(count);
  const std::size_t skipped = first / Ensemble::kLanes;
  const std::size_t ensembles = EnsemblesFor(first + count) - skipped;
  ParallelFor(ensembles, ensembles * work(), [&](std::size_t index) {
    const std::size_t start = (skipped + index) * Ensemble::kLanes;
    const Ensemble ensemble = Run(start);
    const std::size_t end = std::min(start + Ensemble::kLanes, first + count);
    for (std::size_t i = std::max(start, first); i < end; ++i) {
      experiments[i - first] = Measure(ensemble, i);
    }
  });
  return experiments;
}

void Simulation::FillResponse(std::size_t first, std::vector<double>& response) const {
  const std::size_t genes = nodes_.size();
  const std::size_t lanes = std::min(Ensemble::kLanes, genes - first);
  Ensemble ensemble(topology_, dynamics_, resting_);
  std::array<double, Ensemble::kLanes> pushes{};
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    const std::uint32_t node = nodes_[first + lane];
    ensemble.Hold(lane, node, HeldLevel(node));
    pushes[lane] = HeldLevel(node) - resting_[node];
  }
  ensemble.Settle();
  PortableRandom random(options_.seed, DrawnFor::kResponseNoise, first);
  const double noise = options_.response_noise;
  for (std::size_t gene = 0; gene < genes; ++gene) {
    const std::uint32_t node = nodes_[gene];
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      double term = (ensemble.level(lane, node) - resting_[node]) / pushes[lane];
      if (noise > 0 && gene != first + lane) term *= 1 + noise * random.Normal();
      response[gene * genes + first + lane] = term;
    }
  }
}

std::vector<double> Simulation::Response(const std::function<void(double)>& progress) const {
  if (options_.perturbation == nullptr) throw Error("a response needs a perturbation");
  std::vector<double> response(nodes_.size() * nodes_.size());
  const std::size_t ensembles = EnsemblesFor(nodes_.size());
  constexpr std::size_t kBetweenReports = 64;
  for (std::size_t done = 0; done < ensembles; done += kBetweenReports) {
    progress(static_cast<double>(done) / static_cast<double>(ensembles));
    const std::size_t count = std::min(kBetweenReports, ensembles - done);
    ParallelFor(count, count * work(), [&](std::size_t index) {
      FillResponse((done + index) * Ensemble::kLanes, response);
    });
  }
  return response;
}

}  // namespace silenced
