#include <gmock/gmock.h>

#include <numeric>

#include "core/data/dataset.h"
#include "core/data/error.h"
#include "core/data/memory_budget.h"
#include "tests/support/plain_network.h"

namespace silenced {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsNan;
using testing::ThrowsMessage;
using Names = std::vector<std::string>;

std::vector<std::string> AddOne(Dataset& dataset, const Names& genes, const std::string& id,
                                Values values) {
  return dataset.Add(genes, std::vector<Experiment>{{id, std::move(values)}});
}

TransformKind Chosen(const std::vector<double>& values, std::size_t genes) {
  const ValuesView view{values};
  return ChooseTransform({&view, 1}, genes);
}

TEST(Transform, TheFirstDataSettleIt) {
  EXPECT_EQ(Chosen({0, 3, kMissing, 900}, 100), TransformKind::kLogCpm);
  EXPECT_EQ(Chosen({0, 3, 900}, 99), TransformKind::kLog);
  EXPECT_EQ(Chosen({0.5, 900}, 100), TransformKind::kLog);
  EXPECT_EQ(Chosen({0.5, 100}, 100), TransformKind::kNone);
  EXPECT_EQ(Chosen({-1, 900}, 100), TransformKind::kNone);
}

TEST(Transform, FollowsItsFormula) {
  const auto applied = [](TransformKind kind) {
    std::vector<double> values = {0, 3, kMissing, 1};
    Apply({kind, 2}, values);
    return values;
  };
  EXPECT_THAT(applied(TransformKind::kLog), ElementsAre(0, 2, IsNan(), 1));
  EXPECT_DOUBLE_EQ(applied(TransformKind::kLogCpm)[1], std::log2(750'001));
  EXPECT_DOUBLE_EQ(applied(TransformKind::kAsinh)[1], std::asinh(1.5));
}

TEST(Intake, RefusesUnfitValuesAndKeepsNothing) {
  Dataset dataset({.transform = {TransformKind::kLogCpm}});
  const std::vector<std::pair<Values, std::string>> cases = {
      {{{1, -2}}, "gene 'b' is -2"},     {{{HUGE_VAL, 2}}, "gene 'a' is inf"},
      {{{0, 0}}, "every count is zero"}, {{{kMissing, kMissing}}, "every value is missing"},
      {{{1}}, "1 value for 2 genes"},    {{{1, 1}, true, {1, 0}}, "ascending"},
      {{{1}, true, {2}}, "ascending"}};
  for (const auto& entry : cases) {
    EXPECT_THAT(
        [&] {
          AddOne(dataset, {"a", "b"}, "e", entry.first);
        },
        ThrowsMessage<Error>(HasSubstr(entry.second)));
  }
  EXPECT_EQ(dataset.study().panel->size(), 0);
}

TEST(Intake, MatchesGenesByName) {
  Dataset dataset({});
  AddOne(dataset, {"a", "b", "c"}, "first", {{1.5, 0, 3}});
  AddOne(dataset, {"c", "a", "b"}, "first", {{3, 1.5}, true, {0, 1}});
  EXPECT_EQ(dataset.entries().size(), 1);
  EXPECT_THAT(
      [&] {
        AddOne(dataset, {"c", "a", "b"}, "first", {{1.5, 0, 3}});
      },
      ThrowsMessage<Error>(HasSubstr("is taken")));
  EXPECT_THAT(
      [&] {
        AddOne(dataset, {"a", "b", "d"}, "second", {{1, 2, 3}});
      },
      ThrowsMessage<Error>(HasSubstr("2 matched, 1 new (d), 1 absent (c)")));
}

TEST(Intake, AConfirmedPanelGrows) {
  Dataset dataset({.intake = {.accept_panel = true}});
  AddOne(dataset, {"a", "b"}, "first", {{1.5, 2}});
  AddOne(dataset, {"c", "a"}, "second", {{7}, true, {0}});
  std::vector<double> values(3);
  const auto expanded = [&](const Dataset::Entry& entry) {
    dataset.study().Expand(entry.values.view(), entry.genes, values);
    return values;
  };
  EXPECT_THAT(expanded(dataset.entries()[0]), ElementsAre(1.5, 2, IsNan()));
  EXPECT_THAT(expanded(dataset.entries()[1]), ElementsAre(0, IsNan(), 7));
}

TEST(Intake, SumsRepeatedCountsAndAveragesOthers) {
  Dataset dataset({.transform = {TransformKind::kNone}});
  const Names genes = {"a", "b", "a", "a"};
  EXPECT_THAT(AddOne(dataset, genes, "counts", {{1, 2, 4, kMissing}}),
              Contains(HasSubstr("summed")));
  EXPECT_THAT(AddOne(dataset, genes, "levels", {{1.5, 3}, true, {0, 3}}),
              Contains(HasSubstr("averaged")));
  EXPECT_THAT(dataset.entries()[0].values.values, ElementsAre(5, 2));
  EXPECT_THAT(dataset.entries()[1].values.values, ElementsAre(1.5));
}

TEST(Intake, ChecksTheRegulatorsAgainstTheGenes) {
  const auto notes = [](const Names& regulators) {
    Dataset dataset({.regulators = regulators});
    return AddOne(dataset, {"abrB", "sigA", "X1"}, "e", {{1, 2, 3}});
  };
  EXPECT_THAT(notes({"abrB", "other"}), Contains(HasSubstr("1 of 2 regulators")));
  EXPECT_THAT([&] { notes({"other"}); }, ThrowsMessage<Error>(HasSubstr("no regulator matches")));
  EXPECT_THAT(
      [&] {
        notes({"ABRB", "SIGA", "X1"});
      },
      ThrowsMessage<Error>(HasSubstr("letter case")));
}

// These are stored, and name users' unnamed rows.
TEST(Fingerprint, NeverChanges) {
  const Values values{{1.5, 0, kMissing}};
  EXPECT_EQ(UnnamedId(Fingerprinter(Names{"a", "b", "c"})(values.view()), 1),
            "row-aab479bdeef655f8-2");
}

TEST(Roster, VerdictsFollowThePlainMedian) {
  std::mt19937 random(5);
  Roster roster(true);
  std::vector<Member> members;
  double before = 0;
  for (std::uint64_t key = 0; key < 3000; ++key) {
    std::vector<Member> added;
    std::vector<Member> removed;
    if (!members.empty() && random() % 40 < members.size()) {
      std::swap(members[random() % members.size()], members.back());
      removed.push_back(members.back());
      members.pop_back();
    }
    if (random() % 3 != 0) {
      const double spread = random() % 4 == 0 ? 0 : std::pow(3, random() % 7);
      added.push_back({key, random() % 3, 0, spread, random() % 9 == 0});
    }
    std::vector<std::uint64_t> flipped = roster.Apply(added, removed);

    std::vector<std::uint64_t> expected_flips;
    for (const Member& member : members) {
      if (member.Quarantined(before) != member.Quarantined(roster.median())) {
        expected_flips.push_back(member.key);
      }
    }
    ASSERT_THAT(flipped, testing::UnorderedElementsAreArray(expected_flips));
    members.insert(members.end(), added.begin(), added.end());
    std::vector<double> spreads;
    std::multiset<std::uint64_t> batches;
    for (const Member& member : members) {
      spreads.push_back(member.spread);
      if (!member.Quarantined(roster.median())) batches.insert(member.batch);
    }
    std::sort(spreads.begin(), spreads.end());
    const std::size_t count = spreads.size();
    before = count == 0 ? 0 : (spreads[(count - 1) / 2] + spreads[count / 2]) / 2;
    ASSERT_EQ(roster.median(), before);
    ASSERT_EQ(roster.quarantined(), count - batches.size());
    ASSERT_EQ(roster.dof(), batches.size() - std::set(batches.begin(), batches.end()).size());
  }
}

TEST(Dataset, QuarantinesAnotherScaleFromAHundredGenes) {
  for (const std::size_t genes : {99, 100}) {
    std::mt19937 random(1);
    Dataset dataset({});
    for (int i = 0; i < 5; ++i) {
      std::vector<double> values = plain::Draw(genes, random);
      for (double& value : values) value *= i == 0 ? 30 : 1;
      AddOne(dataset, plain::GeneNames(genes), std::to_string(i), {values});
    }
    EXPECT_EQ(dataset.Quarantined(dataset.entries()[0]), genes == 100);
    EXPECT_EQ(dataset.roster().quarantined(), genes == 100 ? 1 : 0);
  }
}

TEST(MemoryBudget, IsSharedAndGivenBack) {
  MemoryBudget budget(100);
  Reservation first(budget);
  {
    Reservation second(budget);
    second.Resize(60, "", "");
    EXPECT_THAT([&] { first.Resize(41, "work", "do less"); },
                ThrowsMessage<Error>(HasSubstr("do less")));
  }
  EXPECT_NO_THROW(first.Resize(100, "", ""));
}

}  // namespace
}  // namespace silenced
