#include "tests/clients/formats/files.h"

namespace silenced {
namespace {

using InputTest = FilesTest;

constexpr std::string_view kNamed = "gene,a,b\nx,1,2\ny,3,4\n";
constexpr std::string_view kUnnamed = "x,y\n0.5,1\n0.5,1\n2,3\n";

TEST_F(InputTest, UnnamedRowsKeepTheirIdsInAGrownAndReorderedFile) {
  Read(kUnnamed);
  const std::vector<Experiment> before = experiments_;
  EXPECT_NE(before.at(0).id, before.at(1).id);
  options_.block_values = 1;
  Read("y,x\n1,0.5\n1,0.5\n3,2\n7,8\n");
  for (std::size_t i = 0; i < before.size(); ++i) EXPECT_EQ(experiments_.at(i).id, before[i].id);
}

TEST_F(InputTest, RefusesAnIdThatStandsTwice) {
  EXPECT_THAT(Read("gene,a,b,a\nx,1,2,3\n"),
              AllOf(HasSubstr("line 1, column 4: the ID 'a'"), HasSubstr("line 1, column 2;")));
}

TEST_F(InputTest, PlacesAConsumersError) {
  options_.files = {Write("t.txt", kNamed)};
  options_.block_values = 1;
  const auto refuse_second = [](Block& block) {
    EXPECT_DOUBLE_EQ(block.progress, block.first == 0 ? 0.5 : 1);
    if (block.first == 0) return;
    Error error(ErrorCode::kConflict, "no");
    error.experiment = 0;
    error.gene = 1;
    throw error;
  };
  EXPECT_THAT([&] { ReadInput(options_, refuse_second); },
              testing::Throws<Error>(AllOf(
                  testing::Field(&Error::code, ErrorCode::kConflict),
                  testing::Property(&Error::what, HasSubstr("t.txt, line 3, column 3: no")))));
}

TEST_F(InputTest, ReadsASheetAsPeopleSaveIt) {
  options_.batch = "other";
  const Labels labels{.batch = "r1", .tags = {{"Site", "A"}}, .knockout = {"x", "y"}};
  for (const char* sheet : {
           "id\tbatch\tknockout\tSite\nb\tr1\tx;y\tA\na\t\t\t\n",
           "\xef\xbb\xbfID,Batch,Knock-out,Site,,\r\nb,r1,x; y,A,,\r\n,,,\r\na,NA,none\r\n",
           "Samples of May\n\nid;batch;knockout;Site\nb;r1;\"x;y\";A\n# note\na;;;\n",
           "#id,batch,knockout,Site\na,,,\nb,r1,x;y,A\n",
           "\"\",\"batch\",\"knockout\",\"Site\"\n\"b\",\"r1\",\"x;y\",\"A\"\n\"a\",NA,NA,\"\"\n",
           "id batch knockout Site\nb  r1    x;y      A\na  NA    NA       \"\"\n",
       }) {
    options_.sample_sheet = Write("s.txt", sheet);
    ASSERT_EQ(Read(kNamed), "x y | a 1 3 | b 2 4") << sheet;
    EXPECT_EQ(experiments_[0].labels, Labels{.batch = "other"}) << sheet;
    EXPECT_EQ(experiments_[1].labels, labels) << sheet;
  }
}

TEST_F(InputTest, ASheetNamesUnnamedRowsByPositionAcrossFiles) {
  options_.files = {Write("1.txt", kUnnamed), Write("2.txt", "x,y\n0.5,9\n")};
  options_.sample_sheet = Write("s.txt", "id\ne1\ne2\ne3\ne4\n");
  EXPECT_EQ(ReadFiles(), "x y | e1 0.5 1 | e2 0.5 1 | e3 2 3x y | e4 0.5 9");
  options_.sample_sheet = Write("s.txt", "id\ne1\ne2\ne3\n");
  EXPECT_THAT(ReadFiles(), HasSubstr("has 3 rows for 4 unnamed experiments"));
  EXPECT_TRUE(experiments_.empty());
}

TEST_F(InputTest, ABlankRowOfASheetWithoutIdsHoldsItsPosition) {
  options_.sample_sheet = Write("s.txt", "knockout\n\nx\n\n");
  ASSERT_EQ(Read(kUnnamed), "x y | ? 0.5 1 | ? 0.5 1 | ? 2 3");
  EXPECT_EQ(experiments_[0].labels, Labels{});
  EXPECT_THAT(experiments_[1].labels.knockout, ElementsAre("x"));
}

TEST_F(InputTest, RefusesASheetThatDoesNotFit) {
  const std::pair<const char*, const char*> cases[] = {
      {"id,batch\na,1\nB,2\n", "has no row for 1 experiment"},
      {"batch\n1\n2\n", "has no column 'id'"},
      {"id\na\nb\na\n", "line 4: the ID 'a' also stands on line 2"},
      {"id;knockout\na;x;y\nb;\n", "line 2: the row has 3 cells"},
      {"id,batch\na,1\nb\n", "line 3: the row has 1 cell"},
      {"id,batch,Batch\na,1,1\nb,2,2\n", "'batch' stands twice"},
  };
  for (const auto& [sheet, message] : cases) {
    options_.sample_sheet = Write("s.txt", sheet);
    EXPECT_THAT(Read(kNamed), HasSubstr(message));
    EXPECT_TRUE(experiments_.empty());
  }
}

TEST_F(InputTest, NotesSpareRowsOfASheet) {
  options_.sample_sheet = Write("s.txt", "id\na\nb\nc\n");
  EXPECT_EQ(Read(kNamed), "x y | a 1 3 | b 2 4");
  EXPECT_THAT(notes_, HasSubstr("no experiment matches 1 row: 'c'"));
}

}  // namespace
}  // namespace silenced
