#include "clients/cpp/client.h"

#include <gmock/gmock.h>

#include <chrono>

#include "tests/clients/cpp/scripted_daemon.h"

namespace silenced {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

class ClientTest : public ScriptedDaemon {
 protected:
  auto AskStatus() {
    return InClient([](Client& client) { return client.Status("p").sequence(); });
  }

  // Returns the IDs that were acknowledged.
  auto SendZeros(std::size_t experiments, std::size_t genes) {
    return InClient([=](Client& client) {
      std::vector<Experiment> all(experiments);
      for (std::size_t i = 0; i < experiments; ++i) {
        all[i] = {std::to_string(i), {std::vector<double>(genes)}};
      }
      std::vector<std::string> ids;
      client.Send("p", std::vector<std::string>(genes, "g"), all, {}, [&](auto sent, const auto&) {
        for (const Experiment& experiment : sent) ids.push_back(experiment.id);
      });
      return ids;
    });
  }

  // Acknowledges the next send, and returns how many experiments it held.
  int AcknowledgeSend() {
    const int count = Expect(v1::Request::kSend).send().experiments_size();
    EXPECT_LE(frame_.size(), kMaxRequestBytes);
    v1::Reply reply;
    reply.mutable_acknowledgement()->mutable_outcomes()->Resize(count, v1::OUTCOME_STORED);
    Answer(reply);
    return count;
  }
};

TEST_F(ClientTest, NamesTheEndpointAndTheRemedyWithNoDaemon) {
  options_.connect_timeout = 50ms;
  auto result = AskStatus();
  const Error error = FailureOf(result);
  EXPECT_EQ(error.code, ErrorCode::kUnavailable);
  EXPECT_THAT(error.what(), AllOf(HasSubstr(options_.endpoint), HasSubstr("start one")));
}

TEST_F(ClientTest, FindsADaemonThatIsJustStarting) {
  options_.connect_timeout = 20s;
  auto result = AskStatus();
  EXPECT_EQ(result.wait_for(150ms), std::future_status::timeout);
  Start();
  Expect(v1::Request::kStatus);
  AnswerStatus(3);
  EXPECT_EQ(result.get(), 3);
}

TEST_F(ClientTest, TimesOutOnASilentDaemon) {
  options_.timeout = 100ms;
  Start();
  auto result = AskStatus();
  EXPECT_THAT(FailureOf(result).what(), HasSubstr("has not answered"));
}

TEST_F(ClientTest, WaitsPastTheTimeOutWhileProbesAreAnswered) {
  options_.timeout = 500ms;
  Start();
  auto result = InClient([](Client& client) { return client.Wait("p", 9).sequence(); });
  const std::string id = Expect(v1::Request::kWait).id();
  for (int probe = 0; probe < 8; ++probe) EXPECT_TRUE(Receive().has_hello());
  AnswerStatus(9, id);
  EXPECT_EQ(result.get(), 9);
}

TEST_F(ClientTest, IgnoresRepliesToOtherRequests) {
  Start();
  auto result = AskStatus();
  Expect(v1::Request::kStatus);
  AnswerStatus(1, "an earlier request");
  AnswerStatus(2);
  EXPECT_EQ(result.get(), 2);
}

TEST_F(ClientTest, RepeatsTheSameBytesAfterARestartAndARetryableError) {
  Start();
  auto result = AskStatus();
  Expect(v1::Request::kStatus);
  const std::string first = frame_;
  Stop();
  Start();
  Expect(v1::Request::kStatus);
  EXPECT_EQ(frame_, first);
  Refuse({ErrorCode::kUnavailable, "busy"});
  Expect(v1::Request::kStatus);
  EXPECT_EQ(frame_, first);
  AnswerStatus(4);
  EXPECT_EQ(result.get(), 4);
}

TEST_F(ClientTest, GivesUpOnADaemonThatStaysAway) {
  options_.timeout = 500ms;
  Start();
  auto result = AskStatus();
  Expect(v1::Request::kStatus);
  Stop();
  EXPECT_THAT(FailureOf(result).what(), HasSubstr("was not back"));
}

TEST_F(ClientTest, GivesUpOnADaemonThatStaysBusy) {
  options_.timeout = 500ms;
  Start();
  auto result = AskStatus();
  do {
    if (HasRequest() && !Receive().has_hello()) Refuse({ErrorCode::kUnavailable, "disk full"});
  } while (result.wait_for(5ms) == std::future_status::timeout);
  EXPECT_STREQ(FailureOf(result).what(), "disk full");
}

TEST_F(ClientTest, SplitsExperimentsUnderTheLimit) {
  Start();
  auto result = SendZeros(40, 30);
  for (int received = 0; received < 40;) received += AcknowledgeSend();
  const std::vector<std::string> ids = result.get();
  ASSERT_EQ(ids.size(), 40);
  for (std::size_t i = 0; i < ids.size(); ++i) EXPECT_EQ(ids[i], std::to_string(i));
}

TEST_F(ClientTest, MapsTheCulpritToTheCallersIndex) {
  Start();
  auto result = SendZeros(40, 30);
  const int stored = AcknowledgeSend();
  Expect(v1::Request::kSend);
  Error refusal(ErrorCode::kConflict, "taken");
  refusal.experiment = 2;
  Refuse(refusal);
  const Error error = FailureOf(result);
  EXPECT_EQ(error.code, ErrorCode::kConflict);
  EXPECT_EQ(error.experiment, stored + 2);
}

TEST_F(ClientTest, RefusesWhatTheDaemonWouldDrop) {
  Start();
  for (const auto& [genes, limit] : {std::pair{301, "max_genes"}, {300, "max_request_bytes"}}) {
    auto result = SendZeros(1, genes);
    Receive();
    const Error error = FailureOf(result);
    EXPECT_EQ(error.code, ErrorCode::kTooLarge);
    EXPECT_THAT(error.what(), HasSubstr(limit));
  }
}

TEST_F(ClientTest, FollowsPages) {
  Start();
  auto result = InClient([](Client& client) {
    int pages = 0;
    client.Edges("p", std::nullopt, [&](const v1::EdgePage&) { ++pages; });
    return pages;
  });
  EXPECT_TRUE(Expect(v1::Request::kEdges).edges().all());
  v1::Reply reply;
  reply.mutable_edges()->set_next_page("second");
  Answer(reply);
  EXPECT_EQ(Expect(v1::Request::kEdges).edges().page(), "second");
  reply.mutable_edges()->clear_next_page();
  Answer(reply);
  EXPECT_EQ(result.get(), 2);
}

}  // namespace
}  // namespace silenced
