// The immutable pictures of a project that the daemon's threads pass to each other.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/data/edge.h"
#include "core/data/error.h"
#include "core/data/roster.h"
#include "core/data/study.h"
#include "daemon/reply.h"
#include "daemon/store/records.pb.h"

namespace silenced {

Member MemberOf(const stored::Record& record);

std::vector<Edge> Unpack(const stored::Edges& packed);

// Says which experiments are in the network at one moment, whatever has been stored since.
struct Cut {
  std::uint64_t sequence = 0;
  // The median spread at that moment.
  double median = 0;

  bool Stores(const stored::Record& record) const;
  bool Includes(const stored::Record& record) const;
};

// What is committed.
struct ProjectState {
  std::string name;
  std::uint64_t id = 0;
  v1::Settings settings;
  Study study;
  std::size_t regulators = 0;
  Cut cut;
  // Its sequence is the cut's.
  stored::Progress progress;
  std::size_t experiments = 0;
  std::size_t quarantined = 0;
  std::size_t experiments_needed = 0;
  // Why no network may be computed, if so: the budget has shrunk since the data were accepted.
  std::string over_budget;
};

// What has been computed. Edges index the project's panel.
struct NetworkState {
  NetworkState() = default;
  explicit NetworkState(const stored::Network& network);
  stored::Network Stored() const;

  // Without the epoch, which belongs to a run of the daemon.
  v1::Position position;
  std::optional<v1::Refresh> refresh;
  // Only its counts of refreshes.
  v1::Activity activity;
  // The best edges with exact values, and whether these are all that there are.
  std::vector<Edge> exact;
  bool complete = true;
  std::vector<Edge> published;
  // If the position's state is failed: why, and at which sequence.
  std::string failure;
  std::uint64_t failed_sequence = 0;
};

// The first `count` of `edges` answer one query.
struct Export {
  std::shared_ptr<const std::vector<Edge>> edges;
  std::size_t count = 0;
  v1::Position position;
  // For a network out of the history.
  std::optional<v1::Revision> revision;
};

// Hears of every change, from the thread that made it. It hears of a project's state before any
// network that stems from it, and before the acknowledgement of the change.
class Observer {
 public:
  virtual ~Observer() = default;

  virtual void Committed(std::shared_ptr<const ProjectState> project) = 0;
  virtual void Deleted(std::shared_ptr<const ProjectState> project) = 0;
  // `event` lacks its position.
  virtual void Refreshed(std::shared_ptr<const ProjectState> project,
                         std::shared_ptr<const NetworkState> network, v1::Event event) = 0;
  virtual void JobEnded(std::shared_ptr<const ProjectState> project, v1::Job job) = 0;
};

std::uint64_t RandomId();

std::int64_t UnixMilliseconds();

}  // namespace silenced
