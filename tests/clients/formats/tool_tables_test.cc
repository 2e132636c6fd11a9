#include "clients/formats/path_names.h"
#include "tests/clients/formats/files.h"

namespace silenced {
namespace {

using ToolTablesTest = FilesTest;

constexpr std::string_view kTwoSamples = "x y | a 1 3 | b 2 4";

TEST_F(ToolTablesTest, ReadsFeatureCountsWithoutItsAttributes) {
  const std::string table =
      "# Program:featureCounts v2.0.6; Command:\"featureCounts\" \"--extraAttributes\" \"ncbi\"\n"
      "Geneid\tChr\tStart\tEnd\tStrand\tLength\tncbi\talias\tm/a.sorted.bam\tb/Aligned.out.sam\n"
      "x\tI;I\t1;9\t5;20\t+;+\t17\t7157\tp53\t1\t2\n"
      "y\tII\t1\t5\t-\t5\t672\tNA\t3\t4";
  options_.read.genes_in = Axis::kColumns;
  EXPECT_EQ(Read(table + "\n"), kTwoSamples);
  EXPECT_THAT(notes_, HasSubstr("'Length', 'ncbi', 'alias'"));
  EXPECT_THAT(Read(table), HasSubstr("line 4: the file stops within this line"));
  EXPECT_THAT(Read("Status\ta.bam\nAssigned\t9\n"), HasSubstr("featureCounts' summary"));
}

TEST(PathNamesTest, ClashingAlignmentFilesKeepTheirFolders) {
  std::vector<std::string> names = {"/r/wt/s1.bam", "/r/ko/s1.bam", "/r/ko/s2_Aligned.out.bam",
                                    "c.bam",        "c.sorted.bam", "plain"};
  EXPECT_TRUE(ShortenAlignmentFiles(names));
  EXPECT_THAT(names, ElementsAre("wt/s1", "ko/s1", "s2", "c.bam", "c.sorted.bam", "plain"));
}

TEST_F(ToolTablesTest, ReadsHtseqCountsInEachShape) {
  EXPECT_EQ(Read("x\t1\ny\t3\nno_feature\t9\nambiguous\t0\n"), "x y | t 1 3");
  EXPECT_EQ(Read("x\tp53\t7157\t1\ny\t\t672\t3\n__no_feature\t\t\t9\n"), "x y | t 1 3");
  EXPECT_EQ(Read("\t\ta.bam\tb.bam\nx\tp\t1\t2\ny\tq\t3\t4\n__no_feature\t\t9\t9\n"), kTwoSamples);
  EXPECT_EQ(Read("x\t1\t2\ny\t3\t4\n__no_feature\t9\t9\n"), "x y | ? 1 3 | ? 2 4");
  EXPECT_THAT(Read("x\tp\toops\ny\tq\t3\n__no_feature\t\t9\n"),
              HasSubstr("line 1, column 3: 'oops' for gene 'x'"));
}

std::string StarTable(int forward, int reverse) {
  return fmt::format(
      "N_unmapped\t7\t7\t7\nN_multimapping\t2\t2\t2\nN_noFeature\t0\t{1}\t{0}\n"
      "N_ambiguous\t0\t0\t0\nx\t{2}\t{0}\t{1}\ny\t0\t0\t0\n",
      forward, reverse, forward + reverse);
}

TEST_F(ToolTablesTest, ChoosesStarsColumnByTheStrandOfTheReads) {
  EXPECT_EQ(Read(StarTable(95, 5)), "x y | t 95 0");
  EXPECT_EQ(Read(StarTable(48, 52)), "x y | t 100 0");
  EXPECT_EQ(Read(StarTable(10, 90)), "x y | t 90 0");
  EXPECT_THAT(notes_, AllOf(HasSubstr("reverse counts"), testing::Not(HasSubstr("warning"))));
  EXPECT_THAT(Read(StarTable(70, 30)), HasSubstr("70% of the reads are on the forward strand"));
  EXPECT_THAT(Read(StarTable(5, 95) + "z\t20\t0\t2"), HasSubstr("line 7: the file stops within"));
  options_.files = {Write("wt_1_ReadsPerGene.out.tab", StarTable(0, 9))};
  EXPECT_EQ(ReadFiles(), "x y | wt_1 9 0");
  EXPECT_EQ(Read("# gene-model: GENCODE v36\n"
                 "gene_id\tgene_name\tunstranded\tstranded_first\tstranded_second\ttpm_unstranded\n"
                 "N_unmapped\t\t7\t7\t7\t\nN_noFeature\t\t0\t5\t5\t\nx\tp53\t10\t5\t5\t0.5\n"),
            "x | t 10");
}

TEST_F(ToolTablesTest, ReadsTheTpmOfSalmonAndKallistoUnderTheFoldersName) {
  const std::string salmon = "Name\tLength\tEffectiveLength\tTPM\tNumReads\nx\t9\t5.5\t250000\t3";
  std::filesystem::create_directories(folder_ / "liver/salmon");
  options_.files = {Write("liver/salmon/quant.genes.sf", salmon + "\ny\t9\t5.5\t750000\t9\n"),
                    Write("liver/abundance.tsv",
                          "target_id\tlength\teff_length\test_counts\ttpm\nx\t9\t5\t3\t1e+06")};
  EXPECT_EQ(ReadFiles(), "x y | liver 250000 750000x | liver 1000000");
  EXPECT_THAT(Read(salmon), HasSubstr("line 2: the file stops within this line"));
  EXPECT_EQ(Read(salmon + "\n"), "x | t 250000");
  EXPECT_THAT(notes_, HasSubstr("warning: its TPM add up to 250000"));
}

TEST_F(ToolTablesTest, ReadsASeriesMatrixAndRefusesEveryTruncation) {
  const std::string head = "!Series_title\t\"A 5\" dish\"\n\n!series_matrix_table_begin\n";
  const std::string end = "!series_matrix_table_end";
  const std::string header = "\"ID_REF\"\t\"a\"\t\"b\"\n";
  const std::string whole = head + header + "\"x\"\t1\tnull\n\"y\"\t3\t\n" + end;
  EXPECT_EQ(Read(whole), "x y | a 1 3 | b nan nan");
  for (std::size_t size = 8; size < whole.size(); ++size) {
    EXPECT_THAT(Read(whole.substr(0, size)), HasSubstr("cut short")) << size;
  }
  EXPECT_THAT(Read(head + header + end), HasSubstr("holds no values"));
  EXPECT_THAT(Read(whole + "\n" + whole), HasSubstr("a second series matrix"));
}

TEST_F(ToolTablesTest, ReadsGctAndHoldsItToItsCounts) {
  const std::string body = "NAME\tDescription\ta\tb\nx\t7\t1\t2\ny\tna\t3\t4\n";
  EXPECT_EQ(Read("#1.2\t\t\t\n2\t2\t\t\n" + body), kTwoSamples);
  EXPECT_EQ(Read("#1.3\n2\t2\t0\t0\nid\ta\tb\nx\t1\t2\ny\t3\t4\n"), kTwoSamples);
  EXPECT_EQ(Read("#1.3\n2\t2\t1\t1\nid\tn\ta\tb\ndose\tna\t5\t6\nx\t7\t1\t2\ny\t8\t3\t4\n"),
            kTwoSamples);
  for (const char* counts : {"3\t2", "1\t2", "2\t3", "99999999999\t99999999999"}) {
    EXPECT_THAT(Read(fmt::format("#1.2\n{}\n{}", counts, body)), HasSubstr("line 2: it promises"));
  }
  EXPECT_THAT(Read("#1.3\n2\t2\n" + body), HasSubstr("line 2: GCT 1.3 counts"));
  options_.read.max_genes = 1;
  EXPECT_THAT(Read("#1.2\n2\t2\n" + body), HasSubstr("exceed the limit"));
}

TEST_F(ToolTablesTest, AveragesAndNegatesTheWellsOfQuantStudio) {
  std::string table =
      "* Block Type = 96-Well\n[Amplification Data]\nWell\tCycle\tTarget Name\tRn\n";
  for (int cycle = 0; cycle < 200; ++cycle) table += fmt::format("1\t{}\tx\t0.5\n", cycle);
  EXPECT_THAT(Read(table), HasSubstr("ends with no table of samples"));
  table +=
      "[Results]\nWell\tOmit\tSample Name\tTarget Name\tC\u0442\tCt Mean\n"
      "1\tfalse\ta\tx\t20\t21\n2\tfalse\ta\tx\t22\t21\n3\ttrue\ta\tx\t39\t21\n"
      "4\tfalse\ta\ty\tUndetermined\t\n5\tfalse\tb\ty\t30,5\t\n6\tfalse\t\ty\t12\t\n";
  EXPECT_EQ(Read(table + "\nAnalysis Type\tSingleplex\n[Melt Curve]\n1\t2\t3\t4\t5\t6\t7\n"),
            "x y | a -21 nan | b nan -30.5");
  EXPECT_THAT(notes_, HasSubstr("left out 1 well with no sample name or target: '6'"));
  EXPECT_THAT(Read(table + "7\tfalse\tb\ty\t3"), HasSubstr("line 212: the file stops within"));
  EXPECT_THAT(Read(table + "7\tfalse\tb\ty\t30500\t\n"), HasSubstr("not a number of cycles"));
}

TEST_F(ToolTablesTest, LeavesOutTheControlsOfBioRadButCountsThemAsStored) {
  EXPECT_EQ(Read(",Well,Fluor,Target,Content,Sample,Cq,Cq Mean\n,A01,SYBR,x,Unkn-01,a,20,20\n"
                 ",A02,SYBR,x,Unkn-01,a,N/A,0\n,A03,SYBR,x,NTC,water,NaN,0\n"
                 ",A04,SYBR,x,Std-02,1:10,15,15\n"),
            "x | a -20");
  const auto totals = OpenTable(options_.files[0], {})->stored_totals().value_or(StoredTotals{});
  EXPECT_EQ(totals.missing, 2);
  EXPECT_EQ(totals.sum, 35);
  EXPECT_EQ(totals.unused_experiments, 2);
  EXPECT_THAT(Read("Well,Fluor,Sample,Cq\nA01,SYBR,a,20\n"), HasSubstr("no column 'Target'"));
}

}  // namespace
}  // namespace silenced
