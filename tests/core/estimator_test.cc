#include "core/silencing/estimator.h"

#include <gtest/gtest.h>

#include <numeric>

#include "core/matrix/threads.h"
#include "core/ranking/order.h"
#include "tests/support/plain_network.h"

namespace silenced {

class EstimatorPeer {
 public:
  static TiledMatrix& response(Estimator& estimator) { return estimator.response_; }
};

namespace {

constexpr std::size_t kEvery = std::numeric_limits<std::size_t>::max();

// An estimator beside the rows that it should hold.
class Twin {
 public:
  // Every `stride`th gene is a regulator.
  Twin(std::size_t genes, std::size_t stride, unsigned seed = 1) : random(seed) {
    study_.panel = std::make_shared<const Panel>(plain::GeneNames(genes));
    for (std::size_t i = 0; i < genes; i += stride) {
      study_.regulators.push_back(study_.panel->genes()[i]);
    }
    estimator = std::make_unique<Estimator>(study_);
  }

  std::vector<double> Draw() { return plain::Draw(study_.panel->size(), random); }

  void Add(const std::vector<double>& values, const std::string& batch = "") {
    rows.push_back({values, batch});
    estimator->moments().Add(HashBytes(batch), values);
  }

  void AddDrawn(std::size_t count, const std::function<void(std::vector<double>&)>& alter = {}) {
    for (; count > 0; --count) {
      std::vector<double> values = Draw();
      if (alter) alter(values);
      Add(values);
    }
  }

  void Remove(std::size_t index) {
    estimator->moments().Remove(HashBytes(rows[index].batch), rows[index].values);
    rows.erase(rows.begin() + static_cast<std::ptrdiff_t>(index));
  }

  // Solves, starting anew if the statistics are damaged, and compares with the plain network.
  Route Check() {
    rebuilt = !estimator->Commit();
    if (rebuilt) {
      estimator = std::make_unique<Estimator>(study_);
      for (const plain::Row& row : std::exchange(rows, {})) Add(row.values, row.batch);
      EXPECT_TRUE(estimator->Commit());
    }
    const Route route = estimator->Solve(kWarmUpDof).route;
    if (estimator->moments().dof() >= kWarmUpDof) {
      EXPECT_TRUE(
          plain::Agree(estimator->Top(kEvery), plain::Network(rows, study_.RegulatorIndices())));
    }
    estimator->moments().Tidy();
    return route;
  }

  void SaveAndLoad() {
    std::vector<std::byte> bytes;
    estimator->moments().Save(
        [&](auto piece) { bytes.insert(bytes.end(), piece.begin(), piece.end()); });
    estimator = std::make_unique<Estimator>(study_);
    const std::byte* next = bytes.data();
    estimator->moments().Load([&](std::span<std::byte> piece) {
      std::copy_n(next, piece.size(), piece.begin());
      next += piece.size();
    });
    EXPECT_EQ(next, bytes.data() + bytes.size());
  }

  std::mt19937 random;
  std::unique_ptr<Estimator> estimator;
  std::vector<plain::Row> rows;
  bool rebuilt = false;

 private:
  Study study_;
};

TEST(Estimator, EachRouteMatchesThePlainNetwork) {
  for (const std::size_t stride : {1, 3}) {
    Twin twin(100 * stride + 3, stride);
    twin.AddDrawn(50);
    EXPECT_EQ(twin.Check(), Route::kDual);
    twin.AddDrawn(300);
    EXPECT_EQ(twin.Check(), Route::kCholesky);
    twin.AddDrawn(2);
    EXPECT_EQ(twin.Check(), Route::kWarm);
    twin.Remove(7);
    EXPECT_EQ(twin.Check(), Route::kWarm);
  }
}

TEST(Estimator, OrderDoesNotMatter) {
  for (unsigned seed = 0; seed < 6; ++seed) {
    Twin twin(seed % 2 == 0 ? 70 : 45, 1 + seed % 3, seed);
    const auto chance = [&](unsigned percent) { return twin.random() % 100 < percent; };
    for (int step = 0; step < 120 && !HasFailure(); ++step) {
      SCOPED_TRACE(testing::Message() << "seed " << seed << ", step " << step);
      do {
        if (chance(30) && !twin.rows.empty()) {
          twin.Remove(twin.random() % twin.rows.size());
          continue;
        }
        std::vector<double> values = twin.Draw();
        values[0] = 4;
        if (chance(90)) values[3] = 0;
        if (chance(15)) std::fill_n(values.begin() + 5, 9, kMissing);
        if (chance(10)) values[twin.random() % values.size()] = kMissing;
        twin.Add(values, chance(20) ? std::to_string(twin.random() % 4) : "");
      } while (chance(50));
      twin.Check();
      if (chance(3)) twin.SaveAndLoad();
    }
  }
}

TEST(Estimator, SteadyStateIsWarm) {
  Twin twin(200, 2);
  twin.AddDrawn(150);
  twin.Check();
  int warm = 0;
  for (int i = 0; i < 10; ++i) {
    twin.AddDrawn(1);
    warm += twin.Check() == Route::kWarm ? 1 : 0;
  }
  EXPECT_GE(warm, 8);
}

TEST(Estimator, RetractingAWildSampleRebuilds) {
  Twin twin(40, 2);
  twin.AddDrawn(60);
  twin.AddDrawn(1, [](auto& values) { values[5] = 1e9; });
  twin.Check();
  twin.Remove(60);
  twin.Check();
  EXPECT_TRUE(twin.rebuilt);
}

TEST(Estimator, RetractingAWildBatchOfOneLeavesTheGeneVarying) {
  Twin twin(40, 2);
  twin.AddDrawn(60);
  twin.Add(std::vector<double>(40, 1e30), "alone");
  ASSERT_TRUE(twin.estimator->Commit());
  twin.Remove(60);
  twin.Check();
  EXPECT_EQ(twin.estimator->pairs(), 20 * 39);
}

TEST(Estimator, AGeneLeftAllZeroNeedsNoRebuildUntilItVariesAgain) {
  Twin twin(40, 2);
  const auto silent = [](auto& values) { values[5] = 0; };
  twin.AddDrawn(60, silent);
  twin.AddDrawn(1, [](auto& values) { values[5] = 1e6; });
  twin.Check();
  twin.Remove(60);
  EXPECT_EQ(twin.Check(), Route::kWarm);
  EXPECT_FALSE(twin.rebuilt);
  EXPECT_EQ(twin.estimator->moments().Variances()[twin.estimator->layout().Slot(5)], 0);
  twin.AddDrawn(1, [](auto& values) { values[5] = 1e-6; });
  twin.Check();
  EXPECT_TRUE(twin.rebuilt);
}

TEST(Estimator, AChangeInTheVaryingRegulatorsIsCold) {
  Twin twin(40, 2);
  twin.AddDrawn(60, [](auto& values) { values[2] = 0; });
  twin.Check();
  twin.AddDrawn(1);
  EXPECT_EQ(twin.Check(), Route::kCholesky);
  twin.Remove(60);
  EXPECT_EQ(twin.Check(), Route::kCholesky);
}

TEST(Estimator, ARidgeThatRangesTooFarIsCold) {
  Twin twin(40, 2);
  twin.AddDrawn(100);
  twin.Check();
  // Each raises the gene's variance about fivefold, so only the two together are too far.
  twin.AddDrawn(1, [](auto& values) { values[0] = 20; });
  EXPECT_EQ(twin.Check(), Route::kWarm);
  twin.AddDrawn(1, [](auto& values) { values[0] = 50; });
  EXPECT_EQ(twin.Check(), Route::kCholesky);
}

TEST(Estimator, SolvesNothingWhileWarmingUp) {
  Twin twin(40, 2);
  twin.AddDrawn(9);
  EXPECT_EQ(twin.Check(), Route::kNone);
  EXPECT_TRUE(twin.estimator->Top(10).empty());
  twin.AddDrawn(1);
  EXPECT_EQ(twin.Check(), Route::kDual);
  twin.Remove(0);
  EXPECT_EQ(twin.Check(), Route::kNone);
  EXPECT_TRUE(twin.estimator->Top(10).empty());
}

TEST(Estimator, LargeMeansLoseNoDigits) {
  Twin twin(40, 2);
  const auto shift = [](auto& values) {
    for (double& value : values) value = 1e8 + value / 10;
  };
  twin.AddDrawn(80, shift);
  twin.AddDrawn(5, [&](auto& values) {
    shift(values);
    values[3] = kMissing;
  });
  twin.Check();
  twin.Remove(0);
  EXPECT_EQ(twin.Check(), Route::kWarm);
}

TEST(Estimator, GenesInAnyUnitsStayWarm) {
  Twin twin(60, 2);
  const auto rescale = [](auto& values) {
    for (std::size_t i = 0; i < values.size(); ++i) values[i] *= std::pow(1e20, i % 7) * 1e-60;
  };
  twin.AddDrawn(80, rescale);
  twin.Check();
  twin.AddDrawn(1, rescale);
  EXPECT_EQ(twin.Check(), Route::kWarm);
}

TEST(Estimator, AGrownPanelStaysWarm) {
  Twin twin(90, 2);
  twin.AddDrawn(100, [](auto& values) { std::fill(values.begin() + 70, values.end(), kMissing); });
  twin.AddDrawn(60);
  twin.Check();
  twin.AddDrawn(1);
  EXPECT_EQ(twin.Check(), Route::kWarm);
}

TEST(Estimator, ManyMissingnessPatternsAreCold) {
  Twin twin(60, 2);
  const auto holes = [&](auto& values) {
    for (double& value : values) value = twin.random() % 10 == 0 ? kMissing : value;
  };
  twin.AddDrawn(150, holes);
  twin.Check();
  twin.AddDrawn(1, holes);
  EXPECT_EQ(twin.Check(), Route::kCholesky);
}

TEST(Estimator, TheProbeCatchesOneDamagedCell) {
  // One in the inverse, and one among the other targets.
  for (const std::size_t column : {35, 70}) {
    Twin twin(80, 2);
    twin.AddDrawn(100);
    twin.Check();
    EstimatorPeer::response (*twin.estimator)(3, column) *= 1 + 1e-5;
    twin.AddDrawn(1);
    EXPECT_EQ(twin.Check(), Route::kCholesky);
  }
}

TEST(Estimator, TopIsTheStartOfTheWholeOrder) {
  Twin twin(300, 3);
  // Equal genes give equal scores.
  twin.AddDrawn(40, [](auto& values) { values[20] = values[100] = values[4]; });
  twin.Check();
  const std::vector<Edge> all = twin.estimator->Top(kEvery);
  ASSERT_EQ(all.size(), 100 * 299);
  EXPECT_TRUE(
      std::is_sorted(all.begin(), all.end(), BetterEdge{twin.estimator->layout().panel().genes()}));
  for (const int count : {1, 2, 50, 299, 301, 1300, 9000}) {
    EXPECT_EQ(twin.estimator->Top(count), std::vector(all.begin(), all.begin() + count)) << count;
  }
}

TEST(Estimator, ThreadCountsAgree) {
  std::vector<std::vector<Edge>> results;
  for (const int threads : {1, 3}) {
    SetThreads(threads);
    Twin twin(1200, 4);
    for (const std::size_t count : {200, 1}) {
      twin.AddDrawn(count);
      ASSERT_TRUE(twin.estimator->Commit());
      twin.estimator->Solve(kWarmUpDof);
    }
    results.push_back(twin.estimator->Top(kEvery));
    EXPECT_TRUE(std::is_sorted(results.back().begin(), results.back().end(),
                               BetterEdge{twin.estimator->layout().panel().genes()}));
  }
  EXPECT_TRUE(plain::Agree(results[0], results[1]));
}

}  // namespace
}  // namespace silenced
