#include "daemon/project/state.h"

#include <chrono>
#include <random>

namespace silenced {
namespace {

void Pack(const std::vector<Edge>& edges, stored::Edges& packed) {
  for (const Edge& edge : edges) {
    packed.add_regulators(edge.regulator);
    packed.add_targets(edge.target);
    packed.add_scores(edge.score);
    packed.add_weights(edge.weight);
  }
}

}  // namespace

std::vector<Edge> Unpack(const stored::Edges& packed) {
  std::vector<Edge> edges(packed.scores_size());
  for (int i = 0; i < packed.scores_size(); ++i) {
    edges[i] = {packed.regulators(i), packed.targets(i), packed.scores(i), packed.weights(i)};
  }
  return edges;
}

Member MemberOf(const stored::Record& record) {
  return {record.sequence(), HashBytes(record.labels().batch()), record.pattern(), record.spread(),
          record.released()};
}

bool Cut::Stores(const stored::Record& record) const {
  return record.sequence() <= sequence && (record.ended() == 0 || record.ended() > sequence);
}

bool Cut::Includes(const stored::Record& record) const {
  return Stores(record) && !MemberOf(record).Quarantined(median);
}

NetworkState::NetworkState(const stored::Network& network)
    : position(network.position()),
      exact(Unpack(network.exact())),
      complete(network.complete() || exact.empty()),
      published(Unpack(network.published())) {
  if (network.has_refresh()) refresh = network.refresh();
}

stored::Network NetworkState::Stored() const {
  stored::Network network;
  *network.mutable_position() = position;
  if (refresh) *network.mutable_refresh() = *refresh;
  Pack(exact, *network.mutable_exact());
  network.set_complete(complete);
  Pack(published, *network.mutable_published());
  return network;
}

std::int64_t UnixMilliseconds() {
  return std::chrono::system_clock::now().time_since_epoch() / std::chrono::milliseconds(1);
}

std::uint64_t RandomId() {
  std::random_device device;
  return std::uniform_int_distribution<std::uint64_t>()(device);
}

}  // namespace silenced
