// Protocol messages for tests, written briefly.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/data/edge.h"
#include "proto/wire/convert.h"

namespace silenced {

// The edges index the genes a to e.
inline v1::EdgeList ListOf(const std::vector<Edge>& edges) {
  return ToWire(edges, std::vector<std::string>{"a", "b", "c", "d", "e"});
}

inline v1::Position At(std::uint64_t epoch, std::uint64_t revision) {
  v1::Position position;
  position.set_epoch(epoch);
  position.set_revision(revision);
  return position;
}

inline v1::Snapshot SnapshotAt(const v1::Position& position, const std::vector<Edge>& edges = {}) {
  v1::Snapshot snapshot;
  *snapshot.mutable_position() = position;
  *snapshot.mutable_edges() = ListOf(edges);
  return snapshot;
}

inline v1::Event DeltaAt(const v1::Position& position, const std::vector<Edge>& entered = {},
                         const std::vector<Edge>& left = {},
                         const std::vector<Edge>& changed = {}) {
  v1::Event event;
  *event.mutable_position() = position;
  v1::Delta& delta = *event.mutable_delta();
  *delta.mutable_entered() = ListOf(entered);
  *delta.mutable_changed() = ListOf(changed);
  *delta.mutable_left() = ListOf(left);
  delta.mutable_left()->clear_scores();
  delta.mutable_left()->clear_weights();
  return event;
}

inline v1::Event HeartbeatAt(const v1::Position& position) {
  v1::Event event;
  *event.mutable_position() = position;
  event.mutable_heartbeat();
  return event;
}

}  // namespace silenced
