#include "core/ranking/publication.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <memory_resource>
#include <unordered_map>

namespace silenced {

Publication Publish(std::span<const Edge> published, std::span<const Edge> exact,
                    const Slack& slack) {
  std::pmr::monotonic_buffer_resource arena;
  std::pmr::unordered_map<std::uint64_t, std::size_t> places(published.size(), &arena);
  for (std::size_t i = 0; i < published.size(); ++i) places.emplace(published[i].key(), i);
  const auto close = [&](double shown, double truth) {
    return std::abs(shown - truth) <= slack.tolerance * std::abs(truth);
  };

  Publication next;
  std::vector<bool> stays(published.size());
  for (std::size_t rank = 0; rank < std::min(exact.size(), slack.depth()); ++rank) {
    const Edge& edge = exact[rank];
    const auto place = places.find(edge.key());
    if (place == places.end()) {
      if (rank < slack.top) next.edges.push_back(next.entered.emplace_back(edge));
      continue;
    }
    stays[place->second] = true;
    const Edge& shown = published[place->second];
    const bool holds = close(shown.score, edge.score) && close(shown.weight, edge.weight);
    next.edges.push_back(holds ? shown : next.changed.emplace_back(edge));
  }
  for (std::size_t i = 0; i < published.size(); ++i) {
    if (!stays[i]) next.left.push_back(published[i]);
  }
  return next;
}

}  // namespace silenced
