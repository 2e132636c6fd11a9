#include "tests/clients/formats/files.h"

namespace silenced {
namespace {

using LayoutTest = FilesTest;

constexpr std::string_view kUnstated = ",a,b\nx1,1,2\nx2,3,4\n";
constexpr std::string_view kGenesInRows = "x1 x2 | a 1 3 | b 2 4";
constexpr std::string_view kGenesInColumns = "a b | x1 1 2 | x2 3 4";

TEST_F(LayoutTest, RefusesAnUnstatedOrientationWithBothReadings) {
  EXPECT_THAT(Read(kUnstated),
              AllOf(HasSubstr("--genes-in rows to read 2 genes ('x1', 'x2') in 2 experiments"),
                    HasSubstr("--genes-in columns to read 2 genes ('a', 'b')")));
}

TEST_F(LayoutTest, TheFlagOutranksKnownGenesWhichOutrankTheCorner) {
  const std::string_view table = "gene,a,b\nx1,1,2\nx2,3,4\n";
  EXPECT_EQ(Read(table), kGenesInRows);
  Know({"a", "b"});
  EXPECT_EQ(Read(table), kGenesInColumns);
  options_.read.genes_in = Axis::kRows;
  EXPECT_EQ(Read(table), kGenesInRows);
}

TEST_F(LayoutTest, KnownGenesOnBothAxesOrByChanceDecideNothing) {
  Know({"a", "x1"});
  EXPECT_THAT(Read(kUnstated), HasSubstr("cannot tell"));
  Know({"WT1", "MYC", "JUN"});
  EXPECT_THAT(Read(",WT1,WT2,KO1\nx1,1,2,3\nx2,3,4,5\n"), HasSubstr("cannot tell"));
}

TEST_F(LayoutTest, LabelsCanContradictTheCorner) {
  EXPECT_THAT(Read("gene,a,b\nGSM1,1,2\nGSM2,3,4\n"), HasSubstr("cannot tell"));
  EXPECT_THAT(Read("sample,a,b\nENSG01,1,2\nENSG02,3,4\n"), HasSubstr("cannot tell"));
}

TEST_F(LayoutTest, UnlabelledRowsAreExperiments) {
  options_.read.known_genes = [](std::size_t) -> std::vector<std::string> {
    throw Error("not needed");
  };
  EXPECT_EQ(Read("a,b\n0.5,2\n3,4\n"), "a b | ? 0.5 2 | ? 3 4");
  options_.read.genes_in = Axis::kRows;
  EXPECT_THAT(Read("a,b\n0.5,2\n3,4\n"), HasSubstr("the rows have no names"));
}

TEST_F(LayoutTest, DistinctIntegersAreLabelsUnlessAKnownGeneHeadsThem) {
  const std::string_view table = "a,b,c\n7,1,2\n9,3,4\n";
  Know({"b", "c"});
  EXPECT_EQ(Read(table), "b c | 7 1 2 | 9 3 4");
  EXPECT_THAT(notes_, HasSubstr("'a', holds distinct whole numbers"));
  Know({"a"});
  EXPECT_EQ(Read(table), "a b c | ? 7 1 2 | ? 9 3 4");
}

TEST_F(LayoutTest, OneValueColumnIsNamedByItsHeaderFileOrFolder) {
  EXPECT_EQ(Read("id\tliver\ng1\t5\ng2\t6\n"), "g1 g2 | liver 5 6");
  EXPECT_EQ(Read("liver\ng1\t5\ng2\t6\n"), "g1 g2 | liver 5 6");
  EXPECT_EQ(Read("id\tTPM\ng1\t5\ng2\t6\n"), "g1 g2 | t 5 6");
  options_.files = {Write("counts.tsv", "g1\t5\ng2\t6\n__no_feature\t9\n")};
  EXPECT_EQ(ReadFiles(), fmt::format("g1 g2 | {} 5 6", folder_.filename().string()));
  EXPECT_THAT(Read("gene,TPM,NumReads\ng1,1,2\n"), HasSubstr("measures of one sample"));
}

TEST_F(LayoutTest, DropsAnnotationsAndSummariesWithANote) {
  EXPECT_EQ(Read("Geneid,Chr,Start,a,Length,b\nx1,I,5,1,9,2\nN_unmapped,,,7,,7\nx2,I,6,3,9,4\n"),
            kGenesInRows);
  EXPECT_THAT(notes_, AllOf(HasSubstr("'Chr', 'Start', 'Length'"), HasSubstr("'N_unmapped'")));
  EXPECT_EQ(Read("sample,batch,a,b\nx1,1,1,2\nx2,2,3,4\nTotal,,4,6\n"), kGenesInColumns);
}

TEST_F(LayoutTest, PassesOnRepeatedGenes) { EXPECT_EQ(Read("gene,a\nx,1\nx,2\n"), "x x | a 1 2"); }

TEST_F(LayoutTest, RefusesDatesButNotGenesThatResembleThem) {
  for (const char* date : {"1-Mar", "Sep-02", "2021-03-01", "3/1/2021", "02. Sep", "44256"}) {
    EXPECT_THAT(Read(fmt::format("gene,a\nx,1\ny,1\n{},2\n", date)),
                HasSubstr(fmt::format("line 4, column 1: the gene name '{}' is a date", date)));
  }
  EXPECT_EQ(Read("gene,a\nsep-1,1\nOct-4,2\n14-3-3,3\nMARCH1,4\n"),
            "sep-1 Oct-4 14-3-3 MARCH1 | a 1 2 3 4");
}

TEST_F(LayoutTest, RefusesTooManyGenes) {
  options_.read.max_genes = 2;
  EXPECT_THAT(Read("a,b,c\n0.5,1,2\n"), HasSubstr("3 genes exceed the limit of 2"));
}

}  // namespace
}  // namespace silenced
