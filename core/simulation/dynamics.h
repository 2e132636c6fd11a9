// Steady states of the dynamics in Barzel and Barabási's supplement, by fourth-order Runge-Kutta.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/simulation/topology.h"

namespace silenced {

// With b the influx, p the node's own factor of production, and sums over its regulators:
enum class Kinetics {
  kRepression,  // dx/dt = p b - x - x sum(x_j), which for p = b = 1 is S27
  kActivation,  // dx/dt = p (b + sum(x_j / (1 + x_j))) - x, which for p = 1 and b = 0 is S33
};

struct Dynamics {
  Kinetics kinetics = Kinetics::kRepression;
  double influx = 1;
};

// Copies of one network that are integrated side by side, one in each lane of a vector.
class Ensemble {
 public:
  static constexpr std::size_t kLanes = 8;
  struct alignas(64) Lanes : std::array<double, kLanes> {};

  // Every copy starts at `levels`, with all factors of production 1.
  Ensemble(const Topology& topology, Dynamics dynamics, std::span<const double> levels);

  void SetProduction(std::size_t lane, std::size_t node, double factor);
  // S26: the node stays at `level`, whatever its regulators do.
  void Hold(std::size_t lane, std::size_t node, double level);

  // Steps until no level moves by over 1e-13 of itself in its own decay time. Throws if that takes
  // too long.
  void Settle();
  // Returns whether all were at rest before the step.
  bool Step();

  double level(std::size_t lane, std::size_t node) const { return levels_[node][lane]; }

 private:
  const Topology& topology_;
  Dynamics dynamics_;
  std::vector<Lanes> levels_;
  // Negative for a node that is held.
  std::vector<Lanes> production_;
  // Within a step: where the next slope is taken, what regulators send from there, and the
  // weighted sum of the slopes so far.
  std::vector<Lanes> trial_;
  std::vector<Lanes> signals_;
  std::vector<Lanes> slopes_;
};

// The levels of the unperturbed network. Throws if a node dies out.
std::vector<double> RestingLevels(const Topology& topology, Dynamics dynamics);

}  // namespace silenced
