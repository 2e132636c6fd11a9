#include "core/ranking/publication.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <random>

namespace silenced {
namespace {

TEST(Publication, DeltasKeepAMirrorWithinTheSlack) {
  const Slack slack{.top = 50, .tolerance = 0.05};
  std::mt19937 random(3);
  std::normal_distribution<double> drift(0, 0.02);
  std::vector<Edge> exact;
  for (std::uint32_t i = 0; i < 200; ++i) exact.push_back({i, i + 1, 1, -1});
  std::vector<Edge> published;
  std::map<std::uint64_t, Edge> mirror;
  for (int step = 0; step < 200; ++step) {
    for (Edge& edge : exact) {
      edge.score *= std::exp(drift(random));
      edge.weight *= std::exp(drift(random));
    }
    std::sort(exact.begin(), exact.end(), [](auto& a, auto& b) { return a.score > b.score; });
    const Publication next = Publish(published, exact, slack);
    published = next.edges;
    for (const Edge& edge : next.left) ASSERT_EQ(mirror.erase(edge.key()), 1);
    for (const Edge& edge : next.entered) ASSERT_TRUE(mirror.emplace(edge.key(), edge).second);
    for (const Edge& edge : next.changed) mirror.at(edge.key()) = edge;

    ASSERT_EQ(mirror.size(), published.size());
    for (const Edge& edge : published) ASSERT_EQ(mirror.at(edge.key()), edge);
    for (std::size_t rank = 0; rank < exact.size(); ++rank) {
      const auto held = mirror.find(exact[rank].key());
      if (held == mirror.end()) {
        ASSERT_GE(rank, 50);
        continue;
      }
      ASSERT_LT(rank, 55);
      ASSERT_NEAR(held->second.score / exact[rank].score, 1, 0.05);
      ASSERT_NEAR(held->second.weight / exact[rank].weight, 1, 0.05);
    }
  }
}

TEST(Publication, SmallMovesAreNotPublished) {
  const std::vector<Edge> before = {{0, 1, 1, 1}};
  const std::vector<Edge> after = {{0, 1, 1.04, 0.97}};
  const Publication next = Publish(before, after, {.top = 1, .tolerance = 0.05});
  EXPECT_EQ(next.edges, before);
  EXPECT_TRUE(next.entered.empty() && next.left.empty() && next.changed.empty());
}

}  // namespace
}  // namespace silenced
