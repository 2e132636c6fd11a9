// A subscriber's copy of a published network. It knows nothing of sockets.
#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/data/edge.h"
#include "silenced/v1/silenced.pb.h"

namespace silenced {

// What one delta did. The edges index Mirror::genes(); those that left have their last values.
struct Changes {
  std::vector<Edge> entered;
  std::vector<Edge> left;
  std::vector<Edge> changed;
};

class Mirror {
 public:
  enum class Verdict {
    kCurrent,  // the event holds nothing new
    kApplied,  // the mirror is at the next revision; see changes()
    kStale,    // something was missed: Reset with a new snapshot
    kDeleted,  // the project is gone
  };

  void Reset(const v1::Snapshot& snapshot);

  // Leaves the edges and the position as they were unless the verdict is kApplied.
  Verdict Apply(const v1::Event& event);

  const v1::Position& position() const { return position_; }
  const std::vector<std::string>& genes() const { return genes_; }
  // Of the last delta that was applied.
  const Changes& changes() const { return changes_; }

  // Best first.
  std::vector<Edge> Edges() const;

 private:
  // The list's edges against `genes_`, which grows as needed.
  std::vector<Edge> Translate(const v1::EdgeList& list);
  bool ApplyDelta(const v1::Delta& delta);

  bool has_snapshot_ = false;
  v1::Position position_;
  std::vector<std::string> genes_;
  std::unordered_map<std::string, std::uint32_t> gene_indices_;
  std::unordered_map<std::uint64_t, Edge> edges_;
  Changes changes_;
};

}  // namespace silenced
