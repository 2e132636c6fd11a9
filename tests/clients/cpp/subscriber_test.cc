#include "clients/cpp/subscriber.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <atomic>
#include <chrono>

#include "tests/clients/cpp/messages.h"
#include "tests/clients/cpp/scripted_daemon.h"

namespace silenced {
namespace {

class SubscriberTest : public ScriptedDaemon {
 protected:
  ~SubscriberTest() override { stopped_ = true; }

  // Runs a subscriber until it has reported `reports` times.
  void Watch(std::size_t reports) {
    Start();
    options_.keep_waiting = [this, reports] { return !stopped_ && seen_.size() < reports; };
    run_ = std::async(std::launch::async, [this] {
      Subscriber("p", options_).Run({Recorder("snapshot"), Recorder("delta")});
    });
  }

  // Plays the daemon's part in a synchronisation. `racing` is published before the snapshot.
  void Synchronise(const v1::Position& position, const std::vector<v1::Event>& racing = {}) {
    Expect(v1::Request::kStatus);
    AnswerStatus(0);
    AwaitSubscription();
    Publish(HeartbeatAt(position));
    Expect(v1::Request::kSnapshot);
    for (const v1::Event& event : racing) Publish(event);
    v1::Reply reply;
    *reply.mutable_snapshot() = SnapshotAt(position);
    Answer(reply);
  }

  const std::vector<std::string>& Reports() {
    run_.get();
    return seen_;
  }

  std::function<void(const Mirror&)> Recorder(const char* kind) {
    return [this, kind](const Mirror& mirror) {
      const v1::Position& position = mirror.position();
      seen_.push_back(fmt::format("{} {}.{}", kind, position.epoch(), position.revision()));
      ++reported_;
    };
  }

  std::atomic<bool> stopped_ = false;
  std::atomic<int> reported_ = 0;
  std::vector<std::string> seen_;
  std::future<void> run_;
};

TEST_F(SubscriberTest, KeepsOnlyTheRacingDeltasThatFollowTheSnapshot) {
  Watch(2);
  Synchronise(At(1, 5), {DeltaAt(At(1, 4)), DeltaAt(At(1, 5)), DeltaAt(At(1, 6))});
  EXPECT_THAT(Reports(), testing::ElementsAre("snapshot 1.5", "delta 1.6"));
}

TEST_F(SubscriberTest, ResynchronisesOnAGap) {
  Watch(3);
  Synchronise(At(1, 5), {DeltaAt(At(1, 7))});
  Synchronise(At(1, 7), {DeltaAt(At(1, 8))});
  EXPECT_THAT(Reports(), testing::ElementsAre("snapshot 1.5", "snapshot 1.7", "delta 1.8"));
}

TEST_F(SubscriberTest, ChecksAfterSilenceAndReportsOnlyNews) {
  hello_.set_heartbeat_milliseconds(50);
  Watch(2);
  Synchronise(At(1, 5));
  Synchronise(At(1, 5));
  Synchronise(At(1, 6));
  EXPECT_THAT(Reports(), testing::ElementsAre("snapshot 1.5", "snapshot 1.6"));
}

TEST_F(SubscriberTest, OutlastsAnAbsenceLongerThanTheTimeOut) {
  hello_.set_heartbeat_milliseconds(50);
  options_.timeout = std::chrono::milliseconds(400);
  Watch(2);
  Synchronise(At(1, 5));
  while (reported_ == 0) run_.wait_for(std::chrono::milliseconds(1));
  Stop();
  EXPECT_EQ(run_.wait_for(3 * options_.timeout), std::future_status::timeout);
  Start();
  Synchronise(At(2, 5));
  EXPECT_THAT(Reports(), testing::ElementsAre("snapshot 1.5", "snapshot 2.5"));
}

TEST_F(SubscriberTest, EndsWhenTheProjectIsDeleted) {
  Watch(2);
  v1::Event deleted = HeartbeatAt(At(1, 5));
  deleted.mutable_deleted();
  Synchronise(At(1, 5), {deleted});
  EXPECT_EQ(FailureOf(run_).code, ErrorCode::kNotFound);
}

}  // namespace
}  // namespace silenced
