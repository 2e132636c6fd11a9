#include "daemon/history/thinning.h"

#include <limits>

namespace silenced {
namespace {

constexpr std::size_t kMostRevisions = 1000;
constexpr std::size_t kLeastRevisions = 16;
constexpr std::size_t kMostKeptEdges = 4'000'000;

}  // namespace

std::vector<std::uint64_t> Thin(std::vector<KeptRevision>& kept) {
  std::size_t edges = 0;
  for (const KeptRevision& each : kept) edges += each.edges;
  std::vector<std::uint64_t> gone;
  while (kept.size() > (edges > kMostKeptEdges ? kLeastRevisions : kMostRevisions)) {
    std::size_t cheapest = 0;
    double least = std::numeric_limits<double>::infinity();
    // The first stays, so that every date since has an answer.
    for (std::size_t i = 1; i < kept.size() * 3 / 4; ++i) {
      const std::int64_t gap = kept[i + 1].unix_milliseconds - kept[i - 1].unix_milliseconds;
      const std::int64_t age = kept.back().unix_milliseconds - kept[i].unix_milliseconds;
      if (const double worth = static_cast<double>(gap + 1) / static_cast<double>(age + 1);
          worth < least) {
        least = worth;
        cheapest = i;
      }
    }
    gone.push_back(kept[cheapest].revision);
    edges -= kept[cheapest].edges;
    kept.erase(kept.begin() + static_cast<std::ptrdiff_t>(cheapest));
  }
  return gone;
}

}  // namespace silenced
