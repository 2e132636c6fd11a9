#include <gmock/gmock.h>

#include <numeric>

#include "daemon/store/keys.h"
#include "tests/daemon/rig.h"

namespace silenced {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

double PlainSpread(std::vector<double> values) {
  std::erase_if(values, [](double value) { return std::isnan(value); });
  const auto count = static_cast<double>(values.size());
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return std::sqrt(squares / count);
}

// Compares the project with a plain rebuild from the experiments that it should hold.
void ExpectFresh(Rig& rig, const std::map<std::string, plain::Row>& stored) {
  std::vector<double> spreads;
  spreads.reserve(stored.size());
  for (const auto& entry : stored) spreads.push_back(PlainSpread(entry.second.values));
  std::sort(spreads.begin(), spreads.end());
  std::vector<plain::Row> rows;
  std::set<std::string> batches;
  for (const auto& [id, row] : stored) {
    const double median = (spreads[(spreads.size() - 1) / 2] + spreads[spreads.size() / 2]) / 2;
    if (std::abs(std::log10(PlainSpread(row.values) / median)) > 1) continue;
    rows.push_back(row);
    batches.insert(row.batch);
  }
  ASSERT_EQ(rig.state().experiments, stored.size());
  ASSERT_EQ(rig.state().quarantined, stored.size() - rows.size());
  const std::vector<Edge> edges = rig.Edges();
  if (rows.size() < kWarmUpDof + batches.size()) {
    ASSERT_TRUE(edges.empty());
  } else {
    ASSERT_TRUE(plain::Agree(edges, plain::Network(rows, rig.state().study.RegulatorIndices())));
  }
}

TEST(Project, EqualsAPlainRebuildAfterEveryStep) {
  for (unsigned seed = 0; seed < 3; ++seed) {
    Rig rig(400, 40 - 15 * seed);
    std::mt19937 random(seed);
    const auto chance = [&](unsigned percent) { return random() % 100 < percent; };
    const auto draw = [&] {
      plain::Row row{plain::Draw(400, random), chance(25) ? std::to_string(random() % 3) : ""};
      // Near the bound of the quarantine, so that verdicts flip as the median moves.
      const double scale = chance(10) ? 10 : 1;
      for (double& value : row.values) value *= scale;
      if (chance(15)) std::fill(row.values.begin() + 380, row.values.end(), kMissing);
      if (chance(5)) row.values[random() % 400] = kMissing;
      if (chance(90)) row.values[0] = 0;
      return row;
    };
    std::map<std::string, plain::Row> stored;
    std::map<std::string, plain::Row> retracted;
    const auto any = [&](auto& from) {
      return std::next(from.begin(), static_cast<std::ptrdiff_t>(random() % from.size()));
    };
    for (int step = 0; step < 170 && !HasFailure(); ++step) {
      SCOPED_TRACE(testing::Message() << "seed " << seed << ", step " << step);
      if (stored.empty() || chance(55)) {
        const std::string id = std::to_string(step);
        EXPECT_EQ(rig.Send(id, stored[id] = draw()), v1::OUTCOME_STORED);
      } else if (const auto one = any(stored); chance(35)) {
        EXPECT_EQ(rig.Retract(one->first), v1::OUTCOME_RETRACTED);
        retracted.insert(stored.extract(one));
      } else if (chance(45)) {
        EXPECT_EQ(rig.Send(one->first, one->second = draw(), true), v1::OUTCOME_REPLACED);
      } else if (retracted.empty() || chance(50)) {
        EXPECT_EQ(rig.Send(one->first, one->second), v1::OUTCOME_DUPLICATE);
      } else {
        const auto gone = any(retracted);
        EXPECT_EQ(rig.Send(gone->first, gone->second), v1::OUTCOME_RETRACTED);
        EXPECT_EQ(rig.Send(gone->first, gone->second, true), v1::OUTCOME_STORED);
        stored.insert(retracted.extract(gone));
      }
      if (chance(6)) rig.Restart();
      ExpectFresh(rig, stored);
    }
    EXPECT_TRUE(rig.store->Manifest(rig.state().id)) << "no restart met a checkpoint";
  }
}

class Checkpointed : public testing::Test {
 protected:
  void SetUp() override {
    for (int i = 0; i < 400; ++i) {
      Add(std::to_string(i));
      if (i % 20 == 0) rig_.Edges();
    }
    manifest_ = rig_.store->Manifest(rig_.state().id).value();
  }

  void Add(const std::string& id) { rig_.Send(id, stored_[id] = {plain::Draw(200, random_)}); }

  // Runs `change` on the bare database while the daemon is down.
  void Tamper(const std::function<void(Database&)>& change) {
    rig_.store.reset();
    Database database(rig_.folder.path());
    change(database);
  }

  Rig rig_{200, 10};
  std::mt19937 random_{7};
  std::map<std::string, plain::Row> stored_;
  stored::Checkpoint manifest_;
};

TEST_F(Checkpointed, ARestartReadsOnlyTheTail) {
  const std::uint64_t id = rig_.state().id;
  const std::uint64_t early = rig_.store->LatestWithId(id, "3").value().values();
  rig_.Retract("5");
  stored_.erase("5");
  Tamper([&](Database& database) {
    Database::Batch batch(database, Family::kTruth);
    batch.Erase(keys::Values(id, early));
    batch.Write();
  });
  rig_.Restart();
  ExpectFresh(rig_, stored_);
}

TEST_F(Checkpointed, AnIncompleteCheckpointIsRebuilt) {
  Tamper([&](Database& database) {
    Database::Batch batch(database, Family::kCheckpoints);
    batch.Erase(keys::Tile(rig_.state().id, manifest_.generation(), 0));
    batch.Write();
  });
  rig_.Restart();
  ExpectFresh(rig_, stored_);
}

TEST_F(Checkpointed, CheckpointsAtMostTripleTheBytesWritten) {
  EXPECT_GT(manifest_.generation(), 1);
  EXPECT_LE(manifest_.generation() * rig_.statistics->estimator()->moments().SavedBytes(),
            2 * rig_.state().progress.value_bytes());
}

TEST_F(Checkpointed, AGrownPanelSurvivesARestart) {
  rig_.genes.emplace_back("late");
  for (auto& entry : stored_) entry.second.values.push_back(kMissing);
  for (int i = 0; i < 5; ++i) {
    const std::string id = std::to_string(1000 + i);
    v1::SendRequest request = rig_.Request(id, stored_[id] = {plain::Draw(201, random_)});
    request.set_accept_panel(i == 0);
    rig_.Send(request);
    if (i == 2) rig_.Restart();
    ExpectFresh(rig_, stored_);
  }
}

TEST(Project, ARefusedRequestStoresNothing) {
  Rig rig(3, 1);
  rig.Send("a", {{1, 2, 3}});
  v1::SendRequest request = rig.Request("b", {{4, 5, 6}});
  *request.add_experiments() = rig.Request("a", {{1, 2, 4}}).experiments(0);
  EXPECT_THAT([&] { rig.Send(request); }, ThrowsMessage<Error>(HasSubstr("--replace")));
  rig.Restart();
  EXPECT_EQ(rig.state().experiments, 1);
  EXPECT_EQ(rig.Send("b", {{4, 5, 7}}), v1::OUTCOME_STORED);
}

TEST(Project, NoEarlierVersionUndoesARetraction) {
  Rig rig(3, 1);
  rig.Send("a", {{1, 2, 3}});
  rig.Send("a", {{1, 2, 4}}, true);
  rig.Retract("a");
  EXPECT_EQ(rig.Send("a", {{1, 2, 3}}), v1::OUTCOME_RETRACTED);
  EXPECT_EQ(rig.Retract("a"), v1::OUTCOME_DUPLICATE);
  EXPECT_EQ(rig.Send("a", {{1, 2, 5}}), v1::OUTCOME_STORED);
}

TEST(Project, TellsOfCopiesAndOfBatchesOfOne) {
  Rig rig(3, 1);
  rig.Send("a", {{1, 2, 3}});
  EXPECT_THAT(rig.Send(rig.Request("b", {{1, 2, 3}, "monday"})).notes(),
              testing::ElementsAre(HasSubstr("same values"), HasSubstr("monday")));
}

}  // namespace
}  // namespace silenced
