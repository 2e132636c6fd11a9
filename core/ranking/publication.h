// What subscribers hold. It follows the exact ranking with some slack, which keeps the feed calm.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "core/data/edge.h"

namespace silenced {

struct Slack {
  // An edge is published on entering the top K, and withdrawn on falling out of the top 1.1 K.
  std::size_t top = 0;
  // A score or weight is published again once it is off by more than this share.
  double tolerance = 0;

  std::size_t depth() const { return top + top / 10; }
};

struct Publication {
  // In the exact ranking's order, with their values as published.
  std::vector<Edge> edges;
  std::vector<Edge> entered;
  std::vector<Edge> left;
  std::vector<Edge> changed;
};

// Requires the exact edges, best first, to at least the slack's depth if there are that many.
Publication Publish(std::span<const Edge> published, std::span<const Edge> exact,
                    const Slack& slack);

}  // namespace silenced
