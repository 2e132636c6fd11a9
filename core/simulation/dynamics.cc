// Each node's rate is divided by its own rate of decay, which gives dx/dt = f(x) - x with the f of
// S2. The steady states are the same, but hubs no longer make the system stiff: all eigenvalues lie
// within 1 of -1, so one step size serves every network.
#include "core/simulation/dynamics.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/data/error.h"
#include "core/data/text.h"
#include "core/matrix/kernels.h"

namespace silenced {
namespace {

using NodeLanes = Ensemble::Lanes;

constexpr double kRungeKuttaStep = 1.25;  // stable up to 1.39
constexpr int kMostRungeKuttaSteps = 20'000;
constexpr double kRestTolerance = 1e-13;
// Keeps the tolerance above zero for a level that a knockout takes there.
constexpr double kSmallLevel = 1e-6;

struct RungeKuttaStage {
  // The new sum of slopes is keep * sum + weight * slope.
  double keep;
  double weight;
  // The next trial lies this many steps along the slope, and along the sum.
  double along_slope;
  double along_sum;
};

constexpr std::array<RungeKuttaStage, 4> kRungeKuttaStages = {
    {{0, 1, 0.5, 0}, {1, 2, 0.5, 0}, {1, 2, 1, 0}, {1, 1, 0, 1.0 / 6}}};

// A trial may overshoot below zero, where the kinetics have a pole.
VECTORISED void EmitSignals(bool saturate, std::span<const NodeLanes> trial, NodeLanes* signals) {
  for (std::size_t node = 0; node < trial.size(); ++node) {
#pragma omp simd
    for (std::size_t lane = 0; lane < Ensemble::kLanes; ++lane) {
      const double level = trial[node][lane] > 0 ? trial[node][lane] : 0;
      signals[node][lane] = level / (saturate ? 1 + level : 1);
    }
  }
}

// Returns whether every slope was within the tolerance.
VECTORISED bool TakeStage(const Topology& topology, Dynamics dynamics, RungeKuttaStage stage,
                          const NodeLanes* levels, const NodeLanes* production,
                          const NodeLanes* signals, NodeLanes* trial, NodeLanes* slopes) {
  // f = (influx + activates * input) / (1 + represses * input), with no branch in the loop.
  const double activates = dynamics.kinetics == Kinetics::kActivation ? 1 : 0;
  const double represses = 1 - activates;
  NodeLanes moving{};
  for (std::size_t node = 0, nodes = topology.nodes(); node < nodes; ++node) {
    NodeLanes input{};
    for (const std::uint32_t regulator : topology.RegulatorsOf(node)) {
#pragma omp simd
      for (std::size_t lane = 0; lane < Ensemble::kLanes; ++lane) {
        input[lane] += signals[regulator][lane];
      }
    }
#pragma omp simd
    for (std::size_t lane = 0; lane < Ensemble::kLanes; ++lane) {
      const double factor = production[node][lane];
      const double level = trial[node][lane];
      const double goal =
          factor * (dynamics.influx + activates * input[lane]) / (1 + represses * input[lane]);
      const double slope = factor < 0 ? 0 : goal - level;
      const double sum = stage.keep * slopes[node][lane] + stage.weight * slope;
      slopes[node][lane] = sum;
      trial[node][lane] = levels[node][lane] +
                          kRungeKuttaStep * (stage.along_slope * slope + stage.along_sum * sum);
      moving[lane] += std::abs(slope) <= kRestTolerance * (level + kSmallLevel) ? 0.0 : 1.0;
    }
  }
  return moving == NodeLanes{};
}

}  // namespace

Ensemble::Ensemble(const Topology& topology, Dynamics dynamics, std::span<const double> levels)
    : topology_(topology),
      dynamics_(dynamics),
      levels_(levels.size()),
      production_(levels.size()),
      signals_(levels.size()),
      slopes_(levels.size()) {
  for (std::size_t node = 0; node < levels.size(); ++node) {
    levels_[node].fill(levels[node]);
    production_[node].fill(1);
  }
  trial_ = levels_;
}

void Ensemble::SetProduction(std::size_t lane, std::size_t node, double factor) {
  production_[node][lane] = factor;
}

void Ensemble::Hold(std::size_t lane, std::size_t node, double level) {
  production_[node][lane] = -1;
  levels_[node][lane] = trial_[node][lane] = level;
}

bool Ensemble::Step() {
  bool at_rest = true;
  for (const RungeKuttaStage& stage : kRungeKuttaStages) {
    EmitSignals(dynamics_.kinetics == Kinetics::kActivation, trial_, signals_.data());
    at_rest &= TakeStage(topology_, dynamics_, stage, levels_.data(), production_.data(),
                         signals_.data(), trial_.data(), slopes_.data());
  }
  levels_ = trial_;
  return at_rest;
}

void Ensemble::Settle() {
  for (int step = 0; step < kMostRungeKuttaSteps; ++step) {
    if (Step()) return;
  }
  throw Error(fmt::format("the network reached no steady state in {}; try an influx of 1",
                          Count(kMostRungeKuttaSteps, "step")));
}

std::vector<double> RestingLevels(const Topology& topology, Dynamics dynamics) {
  std::vector<double> levels(topology.nodes(), 1);
  Ensemble ensemble(topology, dynamics, levels);
  ensemble.Settle();
  // On to the last bit, so that a node which a perturbation cannot reach does not drift.
  for (int step = 0; step < 100; ++step) ensemble.Step();
  for (std::size_t node = 0; node < levels.size(); ++node) levels[node] = ensemble.level(0, node);
  const auto dead = std::count_if(levels.begin(), levels.end(), [](double x) { return x < 1e-12; });
  if (dead > 0) {
    throw Error(fmt::format("{} would die out in this network; raise the influx",
                            Count(static_cast<std::size_t>(dead), "node")));
  }
  return levels;
}

}  // namespace silenced
