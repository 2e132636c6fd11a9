// Experiments on a known network. Every number is a function of the options alone: not of the
// threads, the processor, the standard library, or how many experiments are asked for.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/data/edge.h"
#include "core/data/experiment.h"
#include "core/simulation/dynamics.h"
#include "core/simulation/topology.h"

namespace silenced {

struct SimulationOptions {
  TopologyOptions topology;
  Kinetics kinetics = Kinetics::kRepression;
  // The default is the paper's, but 1 where S33 might let nodes die out.
  std::optional<double> influx;
  // One of kPerturbationKinds, or null for experiments with no perturbation and no label.
  const PerturbationKind* perturbation = &kPerturbationKinds.front();
  // The change as a share of the resting level. The default is the kind's dose.
  std::optional<double> size;
  // Relative standard deviations: of each node's production from one experiment to the next, which
  // spreads through the network; of each measurement; and of each off-diagonal term of G.
  double variation = 0.1;
  double noise = 0.02;
  double response_noise = 0;
  // The share of nodes that act but appear in no output. A larger share hides the same and more.
  double hidden = 0;
  std::uint64_t seed = 1;

  // Throws if the options contradict each other.
  void Check() const;
};

class Simulation {
 public:
  explicit Simulation(const SimulationOptions& options);

  // The nodes that are not hidden, the links among them, and those of them that have a target.
  const std::vector<std::string>& genes() const { return genes_; }
  const std::vector<Edge>& links() const { return links_; }
  std::vector<std::string> Regulators() const;
  double influx() const { return dynamics_.influx; }

  // Perturbed experiments come in rounds: a wild type, and then one for each regulator.
  std::size_t round() const { return regulators_.size() + 1; }
  std::vector<Experiment> Experiments(std::size_t first, std::size_t count) const;

  // G by rows, with no variation: the change of gene i over that of the perturbed gene j (S4).
  // Needs a perturbation. Calls `progress` on this thread with the share that is done.
  std::vector<double> Response(const std::function<void(double)>& progress) const;

 private:
  void Observe();
  std::optional<std::uint32_t> PerturbedIn(std::size_t experiment) const;
  double HeldLevel(std::uint32_t node) const;
  // Both take an ensemble's worth, from `first` on.
  Ensemble Run(std::size_t first) const;
  void FillResponse(std::size_t first, std::vector<double>& response) const;
  Experiment Measure(const Ensemble& ensemble, std::size_t experiment) const;
  // Roughly the operations that one ensemble takes.
  std::size_t work() const { return 100 * (resting_.size() + topology_.regulators.size()); }

  SimulationOptions options_;
  Topology topology_;
  Dynamics dynamics_;
  std::vector<double> resting_;
  std::vector<std::string> genes_;
  // The node of each gene.
  std::vector<std::uint32_t> nodes_;
  // These index the genes.
  std::vector<Edge> links_;
  std::vector<std::uint32_t> regulators_;
};

}  // namespace silenced
