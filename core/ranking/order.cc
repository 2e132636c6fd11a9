#include "core/ranking/order.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

#include "core/data/error.h"
#include "core/data/parallel.h"
#include "core/data/text.h"

namespace silenced {
namespace {

constexpr std::size_t kFewEdges = 1 << 15;

// Deals the edges into buckets by score first. A comparison sort would mispredict half its
// branches.
void SortFew(std::vector<Edge>& edges, BetterEdge better) {
  if (edges.empty()) return;
  const auto bits = [](const Edge& edge) { return std::bit_cast<std::uint64_t>(edge.score); };
  const auto extremes = std::ranges::minmax(edges, {}, bits);
  const std::uint64_t top = bits(extremes.max);
  const std::uint64_t range = top - bits(extremes.min);
  const auto shift = std::bit_width(range / (4 * edges.size()));
  const auto bucket = [&](const Edge& edge) { return (top - bits(edge)) >> shift; };
  std::vector<std::uint32_t> ends((range >> shift) + 2);
  for (const Edge& edge : edges) ++ends[bucket(edge) + 1];
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  std::vector<Edge> dealt(edges.size());
  for (const Edge& edge : edges) dealt[ends[bucket(edge)]++] = edge;
  for (std::uint32_t first = 0; const std::uint32_t end : ends) {
    if (end - first > 1) std::sort(dealt.begin() + first, dealt.begin() + end, better);
    first = end;
  }
  edges = std::move(dealt);
}

}  // namespace

void BestEdges::Expect(double score) {
  const std::lock_guard lock(mutex_);
  least_ = std::max<double>(least_, score);
}

void BestEdges::Offer(std::span<const Edge> edges) {
  if (edges.empty() || count_ == 0) return;
  if (pass_on_) return pass_on_(edges);
  const std::lock_guard lock(mutex_);
  edges_.insert(edges_.end(), edges.begin(), edges.end());
  if (edges_.size() / 3 * 2 > count_) Trim();
}

std::vector<Edge> BestEdges::Take() {
  if (edges_.size() <= kFewEdges) {
    SortFew(edges_, better_);
    edges_.resize(std::min(edges_.size(), count_));
    return std::move(edges_);
  }
  Trim();
  // Halves the list at its median until each thread has parts of its own to sort.
  constexpr std::size_t kPart = 1 << 16;
  const std::size_t size = edges_.size();
  const auto at = [&](std::size_t part, std::size_t parts) {
    return edges_.begin() + static_cast<std::ptrdiff_t>(size * part / parts);
  };
  std::size_t parts = 1;
  for (; size / parts > kPart; parts *= 2) {
    ParallelFor(parts, size * 4, [&](std::size_t i) {
      std::nth_element(at(i, parts), at(2 * i + 1, 2 * parts), at(i + 1, parts), better_);
    });
  }
  ParallelFor(parts, size * 16,
              [&](std::size_t i) { std::sort(at(i, parts), at(i + 1, parts), better_); });
  return std::move(edges_);
}

std::vector<Edge> BestEdges::TakeUnordered() {
  Trim();
  return std::move(edges_);
}

void BestEdges::Trim() {
  if (edges_.size() <= count_) return;
  const auto last = edges_.begin() + static_cast<std::ptrdiff_t>(count_ - 1);
  std::nth_element(edges_.begin(), last, edges_.end(), better_);
  least_ = std::max<double>(least_, last->score);
  edges_.resize(count_);
}

void CheckExportSize(std::size_t count, std::size_t limit) {
  if (count <= limit) return;
  throw Error(ErrorCode::kTooLarge,
              fmt::format("{} are over the limit of {} in one list; ask for fewer with --top, or "
                          "use a regulator list",
                          Count(count, "edge"), Count(limit, "edge")));
}

}  // namespace silenced
