#include "clients/cpp/mirror.h"

#include <algorithm>
#include <utility>

#include "core/ranking/order.h"
#include "proto/wire/convert.h"

namespace silenced {

void Mirror::Reset(const v1::Snapshot& snapshot) {
  *this = {};
  const std::vector<Edge> edges = Translate(snapshot.edges());
  edges_.reserve(edges.size());
  for (const Edge& edge : edges) edges_[edge.key()] = edge;
  position_ = snapshot.position();
  has_snapshot_ = true;
}

Mirror::Verdict Mirror::Apply(const v1::Event& event) {
  const v1::Position& position = event.position();
  if (!has_snapshot_ || position.epoch() != position_.epoch()) return Verdict::kStale;
  if (event.has_deleted()) return Verdict::kDeleted;
  if (position.revision() <= position_.revision()) return Verdict::kCurrent;
  if (!event.has_delta() || position.revision() != position_.revision() + 1 ||
      !ApplyDelta(event.delta())) {
    return Verdict::kStale;
  }
  position_ = position;
  return Verdict::kApplied;
}

bool Mirror::ApplyDelta(const v1::Delta& delta) {
  Changes changes{Translate(delta.entered()), Translate(delta.left()), Translate(delta.changed())};
  const auto held = [&](const Edge& edge) { return edges_.contains(edge.key()); };
  if (std::any_of(changes.entered.begin(), changes.entered.end(), held) ||
      !std::all_of(changes.left.begin(), changes.left.end(), held) ||
      !std::all_of(changes.changed.begin(), changes.changed.end(), held)) {
    return false;
  }
  for (const Edge& edge : changes.entered) edges_[edge.key()] = edge;
  for (const Edge& edge : changes.changed) edges_[edge.key()] = edge;
  for (Edge& edge : changes.left) {
    if (const auto node = edges_.extract(edge.key())) edge = node.mapped();
  }
  changes_ = std::move(changes);
  return true;
}

std::vector<Edge> Mirror::Translate(const v1::EdgeList& list) {
  std::vector<std::uint32_t> indices;
  indices.reserve(list.genes_size());
  for (const std::string& gene : list.genes()) {
    const auto [entry, added] = gene_indices_.try_emplace(gene, genes_.size());
    if (added) genes_.push_back(gene);
    indices.push_back(entry->second);
  }
  std::vector<Edge> edges = FromWire(list);
  for (Edge& edge : edges) {
    edge.regulator = indices[edge.regulator];
    edge.target = indices[edge.target];
  }
  return edges;
}

std::vector<Edge> Mirror::Edges() const {
  std::vector<Edge> edges;
  edges.reserve(edges_.size());
  for (const auto& entry : edges_) edges.push_back(entry.second);
  std::sort(edges.begin(), edges.end(), BetterEdge{genes_});
  return edges;
}

}  // namespace silenced
