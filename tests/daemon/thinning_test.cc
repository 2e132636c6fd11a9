#include "daemon/history/thinning.h"

#include <gtest/gtest.h>

#include <algorithm>

namespace silenced {
namespace {

constexpr std::int64_t kHour = 3'600'000;

TEST(Thinning, GapsStayASmallShareOfTheirAge) {
  std::vector<KeptRevision> kept;
  for (std::int64_t i = 0; i < 20'000; ++i) {
    kept.push_back({static_cast<std::uint64_t>(i), i * kHour, 1000});
    Thin(kept);
  }
  ASSERT_EQ(kept.size(), 1000);
  for (std::size_t i = 1; i < kept.size(); ++i) {
    const std::uint64_t age = kept.back().revision - kept[i].revision;
    EXPECT_LE(kept[i].revision - kept[i - 1].revision, 1 + age / 25) << i;
  }
}

TEST(Thinning, TheEndOfEachDaysLoadOutlastsItsSteps) {
  std::vector<KeptRevision> kept;
  for (std::int64_t i = 0; i < 15'000; ++i) {
    kept.push_back({static_cast<std::uint64_t>(i), i / 500 * 24 * kHour + i % 500 * 100, 1000});
    Thin(kept);
  }
  EXPECT_EQ(std::ranges::count_if(kept, [](auto each) { return each.revision % 500 == 499; }), 30);
}

TEST(Thinning, LargeNetworksAreKeptMoreSparsely) {
  std::vector<KeptRevision> kept;
  for (std::int64_t i = 0; i < 100; ++i) {
    kept.push_back({static_cast<std::uint64_t>(i), i * kHour, 100'000});
    Thin(kept);
  }
  EXPECT_EQ(kept.size(), 40);
}

}  // namespace
}  // namespace silenced
