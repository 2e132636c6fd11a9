// The networks that simulations run on.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace silenced {

enum class TopologyKind { kScaleFree, kRandom, kCascade, kBethe };

struct TopologyOptions {
  TopologyKind kind = TopologyKind::kScaleFree;
  std::uint32_t nodes = 100;
  // Every link then has its reverse, and both count.
  bool undirected = false;
  // Scale-free and random. The default is two for each node, or four if undirected.
  std::optional<std::uint64_t> links;
  // Scale-free and random, if directed: how many nodes may regulate. The default is all.
  std::optional<std::uint32_t> regulators;
  // Bethe: the neighbours of an inner node. The default is three.
  std::optional<std::uint32_t> degree;

  // Throws if no such network exists, or an option does not apply to the kind.
  void Check() const;
};

// The regulators of node i, ascending, are regulators[starts[i]] up to regulators[starts[i + 1]].
// No node regulates itself.
struct Topology {
  std::vector<std::uint32_t> starts;
  std::vector<std::uint32_t> regulators;

  std::uint32_t nodes() const { return static_cast<std::uint32_t>(starts.size() - 1); }
  std::span<const std::uint32_t> RegulatorsOf(std::size_t node) const {
    return {regulators.data() + starts[node], regulators.data() + starts[node + 1]};
  }
};

Topology MakeTopology(const TopologyOptions& options, std::uint64_t seed);

}  // namespace silenced
