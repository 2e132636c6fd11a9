#include "clients/cpp/mirror.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/clients/cpp/messages.h"

namespace silenced {
namespace {

using testing::ElementsAre;
using Verdict = Mirror::Verdict;

class MirrorTest : public testing::Test {
 protected:
  MirrorTest() { mirror_.Reset(SnapshotAt(At(1, 5), {{0, 1, 3, 0.5}, {1, 2, 2, -0.25}})); }

  std::vector<std::string> Lines(const std::vector<Edge>& edges) const {
    std::vector<std::string> lines;
    lines.reserve(edges.size());
    for (const Edge& edge : edges) {
      lines.push_back(fmt::format("{}>{} {} {}", mirror_.genes()[edge.regulator],
                                  mirror_.genes()[edge.target], edge.score, edge.weight));
    }
    return lines;
  }

  void ExpectUntouchedBy(const v1::Event& event, Verdict verdict) {
    EXPECT_EQ(mirror_.Apply(event), verdict);
    EXPECT_EQ(mirror_.position().revision(), 5);
    EXPECT_THAT(Lines(mirror_.Edges()), ElementsAre("a>b 3 0.5", "b>c 2 -0.25"));
  }

  Mirror mirror_;
};

TEST_F(MirrorTest, AppliesTheNextDeltaByName) {
  EXPECT_EQ(mirror_.Apply(DeltaAt(At(1, 6), {{4, 3, 1, 1}}, {{0, 1}}, {{1, 2, 7, -1}})),
            Verdict::kApplied);
  EXPECT_THAT(Lines(mirror_.Edges()), ElementsAre("b>c 7 -1", "e>d 1 1"));
  EXPECT_THAT(Lines(mirror_.changes().left), ElementsAre("a>b 3 0.5"));
  EXPECT_EQ(mirror_.Apply(DeltaAt(At(1, 7))), Verdict::kApplied);
  EXPECT_EQ(mirror_.position().revision(), 7);
}

TEST_F(MirrorTest, RanksTiesByName) {
  mirror_.Reset(SnapshotAt(At(1, 1), {{2, 0, 1, 1}, {1, 3, 1, 1}, {1, 0, 1, 1}}));
  EXPECT_THAT(Lines(mirror_.Edges()), ElementsAre("b>a 1 1", "b>d 1 1", "c>a 1 1"));
}

TEST_F(MirrorTest, DiscardsWhatTheSnapshotCovers) {
  ExpectUntouchedBy(DeltaAt(At(1, 4), {}, {{0, 1}}), Verdict::kCurrent);
  ExpectUntouchedBy(DeltaAt(At(1, 5), {{0, 1, 9, 9}}), Verdict::kCurrent);
  ExpectUntouchedBy(HeartbeatAt(At(1, 5)), Verdict::kCurrent);
}

TEST_F(MirrorTest, NoticesAGap) {
  ExpectUntouchedBy(DeltaAt(At(1, 7)), Verdict::kStale);
  ExpectUntouchedBy(HeartbeatAt(At(1, 6)), Verdict::kStale);
}

TEST_F(MirrorTest, NoticesANewEpoch) {
  for (const int revision : {0, 5, 6}) ExpectUntouchedBy(DeltaAt(At(2, revision)), Verdict::kStale);
}

TEST_F(MirrorTest, RefusesADeltaThatDoesNotFit) {
  ExpectUntouchedBy(DeltaAt(At(1, 6), {{0, 1, 9, 9}}), Verdict::kStale);
  ExpectUntouchedBy(DeltaAt(At(1, 6), {{3, 4, 1, 1}}, {{2, 0}}), Verdict::kStale);
  ExpectUntouchedBy(DeltaAt(At(1, 6), {}, {{0, 1}}, {{2, 0, 1, 1}}), Verdict::kStale);
}

TEST_F(MirrorTest, ObeysResynchroniseAndDeleted) {
  v1::Event event = HeartbeatAt(At(1, 6));
  event.mutable_resynchronise();
  ExpectUntouchedBy(event, Verdict::kStale);
  event = HeartbeatAt(At(1, 5));
  event.mutable_deleted();
  ExpectUntouchedBy(event, Verdict::kDeleted);
}

TEST_F(MirrorTest, IsStaleBeforeASnapshot) {
  EXPECT_EQ(Mirror().Apply(DeltaAt(At(0, 1))), Verdict::kStale);
}

}  // namespace
}  // namespace silenced
