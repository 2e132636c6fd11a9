#include "core/simulation/topology.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <unordered_set>
#include <utility>

#include "core/data/error.h"
#include "core/data/random.h"
#include "core/data/text.h"

namespace silenced {
namespace {

// Links without repeats or loops.
class LinkSet {
 public:
  explicit LinkSet(bool undirected) : undirected_(undirected) {}

  // Whether the link is new.
  bool Add(std::uint32_t regulator, std::uint32_t target) {
    if (regulator == target || !keys_.insert(Key(regulator, target)).second) return false;
    if (undirected_) keys_.insert(Key(target, regulator));
    return true;
  }

  std::size_t size() const { return keys_.size(); }

  // Node i becomes node places[i].
  Topology Arrange(std::span<const std::uint32_t> places) const {
    std::vector<std::uint64_t> keys;
    keys.reserve(size());
    for (const std::uint64_t key : keys_) {
      keys.push_back(Key(places[static_cast<std::uint32_t>(key)], places[key >> 32]));
    }
    std::sort(keys.begin(), keys.end());
    Topology topology{.starts = std::vector<std::uint32_t>(places.size() + 1)};
    for (const std::uint64_t key : keys) {
      ++topology.starts[(key >> 32) + 1];
      topology.regulators.push_back(static_cast<std::uint32_t>(key));
    }
    std::partial_sum(topology.starts.begin(), topology.starts.end(), topology.starts.begin());
    return topology;
  }

 private:
  static std::uint64_t Key(std::uint64_t from, std::uint64_t to) { return to << 32 | from; }

  bool undirected_;
  std::unordered_set<std::uint64_t> keys_;
};

bool IsTree(TopologyKind kind) {
  return kind == TopologyKind::kCascade || kind == TopologyKind::kBethe;
}

std::uint64_t PossibleLinks(const TopologyOptions& options) {
  return std::uint64_t{options.regulators.value_or(options.nodes)} * (options.nodes - 1);
}

// Barabási and Albert: each new node joins older ones in proportion to their degree.
void GrowByAttachment(std::uint32_t nodes, std::uint64_t pairs, PortableRandom& random,
                      LinkSet& links) {
  std::vector<std::uint32_t> tickets = {0};
  for (std::uint32_t node = 1; node < nodes; ++node) {
    const std::uint64_t due = pairs * (node + 1) / nodes - links.size() / 2;
    const std::size_t older = tickets.size();
    for (std::uint64_t joined = 0; joined < std::min<std::uint64_t>(due, node);) {
      const std::uint32_t other = tickets[random.Below(older)];
      if (!links.Add(other, node)) continue;
      tickets.insert(tickets.end(), {other, node});
      ++joined;
    }
    if (due == 0) tickets.push_back(node);
  }
}

// Targets are uniform. Squaring the regulator's draw gives the one of rank r a share of r^-1/2, and
// so the out-degrees a tail of k^-3. Unlike growth, this allows feedback.
void DrawLinks(const TopologyOptions& options, std::uint64_t count, PortableRandom& random,
               LinkSet& links) {
  const double regulators = options.regulators.value_or(options.nodes);
  while (links.size() < count) {
    double place = random.Uniform();
    if (options.kind == TopologyKind::kScaleFree) place *= place;
    links.Add(static_cast<std::uint32_t>(place * regulators), random.Below(options.nodes));
  }
}

// Level by level from the root, which has `degree` children; the others have one fewer.
std::uint32_t BetheParent(std::uint32_t node, std::uint32_t degree) {
  return node <= degree ? 0 : (node - 2) / (degree - 1);
}

}  // namespace

void TopologyOptions::Check() const {
  if (nodes < 2) throw Error("a network needs at least 2 nodes");
  if (IsTree(kind) && (links || regulators)) {
    throw Error("the nodes of a cascade or a Bethe lattice settle its links and regulators");
  }
  if (degree && kind != TopologyKind::kBethe) throw Error("only a Bethe lattice has a degree");
  if (degree && *degree < 2) throw Error("a Bethe lattice needs a degree of at least 2");
  if (regulators && undirected) throw Error("in an undirected network every node may regulate");
  if (regulators && (*regulators == 0 || *regulators > nodes)) {
    throw Error(fmt::format("{} cannot hold {}; ask for more nodes", Count(nodes, "node"),
                            Count(*regulators, "regulator")));
  }
  if (links && *links > PossibleLinks(*this)) {
    throw Error(fmt::format("these nodes allow at most {}; ask for fewer links or more nodes",
                            Count(PossibleLinks(*this), "link")));
  }
  if (links && undirected && *links % 2 != 0) {
    throw Error("an undirected link counts in both directions, so the links must be even");
  }
}

Topology MakeTopology(const TopologyOptions& options, std::uint64_t seed) {
  options.Check();
  LinkSet links(options.undirected);
  if (IsTree(options.kind)) {
    std::vector<std::uint32_t> places(options.nodes);
    for (std::uint32_t node = 1; node < options.nodes; ++node) {
      const bool chain = options.kind == TopologyKind::kCascade;
      links.Add(chain ? node - 1 : BetheParent(node, options.degree.value_or(3)), node);
      places[node] = node;
    }
    return links.Arrange(places);
  }
  const std::uint64_t usual = std::uint64_t{options.nodes} * (options.undirected ? 4 : 2);
  const std::uint64_t count = options.links.value_or(std::min(usual, PossibleLinks(options)));
  PortableRandom random(seed, DrawnFor::kLinks);
  if (options.kind == TopologyKind::kScaleFree && options.undirected) {
    GrowByAttachment(options.nodes, count / 2, random, links);
  } else {
    DrawLinks(options, count, random, links);
  }
  // Otherwise the hubs would come first, and win every tie in a ranking.
  return links.Arrange(random.Permutation(options.nodes));
}

}  // namespace silenced
