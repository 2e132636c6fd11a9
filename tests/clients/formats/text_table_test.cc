#include <isa-l/igzip_lib.h>

#include <cmath>
#include <cstdlib>
#include <random>
#include <sstream>

#include "tests/clients/formats/files.h"

namespace silenced {
namespace {

using TextTableTest = FilesTest;

constexpr std::string_view kClean = "gene\ta\tb\nlexA\t1.5\t2\nrecA\t-3\tNA\nsigB\t4\t0.25\n";
constexpr std::string_view kCleanResult = "lexA recA sigB | a 1.5 -3 4 | b 2 nan 0.25";

std::string Gzip(std::string text) {
  std::string packed(2 * text.size() + 1000, '\0');
  isal_zstream stream{};
  isal_deflate_stateless_init(&stream);
  stream.gzip_flag = IGZIP_GZIP;
  stream.end_of_stream = 1;
  stream.next_in = reinterpret_cast<std::uint8_t*>(text.data());
  stream.avail_in = text.size();
  stream.next_out = reinterpret_cast<std::uint8_t*>(packed.data());
  stream.avail_out = packed.size();
  EXPECT_EQ(isal_deflate_stateless(&stream), COMP_OK);
  packed.resize(stream.total_out);
  return packed;
}

TEST_F(TextTableTest, ReadsATableAsPeopleSaveIt) {
  Know({"lexA", "recA"});
  for (const std::string_view table : std::initializer_list<std::string_view>{
           kClean,
           "gene,a,b\r\nlexA,1.5,2\r\nrecA,-3,\r\nsigB,4,.25",
           "gene,a,b\rlexA,1.5,2\rrecA,-3,n/A\rsigB,4,25e-2\r",
           "\xef\xbb\xbfgene;a;b\nlexA;1,5;2\nrecA;-3;#N/A\nsigB;4;0,25\n",
           "sep=;\ngene;a;b\nlexA;1.5;2\nrecA;-3;null\nsigB;4;0.25\n",
           "gene,a,b\nlexA,\"1,5\",2\nrecA,-3,NaN\nsigB,4,\"0,25\"\n",
           "  gene   a    b\n  lexA 1,5    2\n  recA  -3  nan \n  sigB  +4 0,25\n",
           "gene, a, b\nlexA , 1.5 , 2\nrecA, \u22123, -\nsigB, 4, 0.25\n",
           "\"\",\"a\",\"b\"\n\"lexA\",\"1.5\",2\n\"recA\",-3,NA\n\"sigB\",4,0.25\n",
           "\"a\" \"b\"\n\"lexA\" 1.5 2\n\"recA\" -3 NA\n\"sigB\" 4 0.25\n",
           "Run 7, May\n# note\n\ngene,a,b\nlexA,1.5,2\n,,\n# more\nrecA,-3,\nsigB,4,0.25\n\n",
           "Title,,,,\n,gene,a,b,,\n,lexA,1.5,2,,\n,recA,-3,,,\n,sigB,4,0.25,,\n",
           "#gene\ta\tb\nlexA\t1.5\t2\t\nrecA\t-3\t\t\nsigB\t4\t0.25\t\n",
           ",gene,a,b\n0,lexA,1.5,2\n1,recA,-3,\n2,sigB,4,0.25\n",
           "a,b,gene\n1.5,2,lexA\n-3,,recA\n4,0.25,sigB\n",
           "gene,a,Notes,b\nlexA,1.5,\"x,\n\"\"y\"\"\",2\nrecA,-3,,\nsigB,4,5' end,0.25\n",
           "sample,lexA,recA,sigB\na,1.5,-3,4\nb,2,,0.25\n",
       }) {
    EXPECT_EQ(Read(table), kCleanResult) << table;
  }
}

TEST_F(TextTableTest, RefusesBadContentWithItsPlaceAndCause) {
  const std::pair<std::string_view, std::string_view> cases[] = {
      {"", "t.txt is empty"},
      {"gene,a,b\n", "line 1: there is a header but no row"},
      {"gene,a,b\ng1,1,2\ng2,3\ng3,4,5\n", "line 3: the row that starts with 'g2' has 2 cells"},
      {"gene,a,b\ng1,1\ng2,3,4\ng3,4,5\n", "line 2: the row that starts with 'g1' has 2 cells"},
      {"gene,a,b\ng1,1,2,3\ng2,3,4,5\n", "line 2: the row that starts with 'g1' has 4 cells"},
      {"gene,a,b,\ng1,1,2,\ng2,3,\ng3,4,5,\n", "line 3: the row that starts with 'g2'"},
      {"gene,a,b\ng1,x,y\ng2,3,4\n", "line 2, column 2: 'x' for gene 'g1' in 'a' is not a number"},
      {"G1,G2,G3\nx,1,2\n0.5,3,4\n", "line 2, column 1: 'x' for gene 'G1' is not a number"},
      {"G1,G2,G3\nx,1,2\n", "line 2, column 1: 'x' for gene 'G1' is not a number"},
      {"g1\toops\ng2\t5\n", "line 1, column 1: this line starts with 'g1' like a row"},
      {"g1,1,x,3,4\ng2,5,6,7,8\n", "line 1: this line holds values, not a header"},
      {"gene,a\ng1,1\ng2,-Inf\n", "line 3, column 2: '-Inf' for gene 'g2' in 'a' is infinite"},
      {"gene,a\ng1,1e999\n", "is infinite or too large"},
      {"gene\ta\ng1\t1,234\ng2\t56\n", "'1,234' for gene 'g1' in 'a' is ambiguous"},
      {"gene;a\ng1;1.234\ng2;56\n", "'1.234' for gene 'g1' in 'a' is ambiguous"},
      {"gene\ta\ng1\t1.234\ng2\t56\n", "'1.234' for gene 'g1' in 'a' is ambiguous"},
      {"gene,a\n2.31E+19,1\n", "line 2, column 1: the gene name '2.31E+19' is a spreadsheet's"},
      {"gene;a\ng1;1.234\ng2;5,6\n", "'1.234' for gene 'g1' in 'a' has a thousands separator"},
      {"gene,a\ng1,\"1,234.5\"\n", "has a thousands separator"},
      {"gene,a\ng1,1\n#2,3\n", "line 3: '#2' starts a comment"},
      {"gene,a\ng1,1\n\"g2,3\n", "line 3, column 1: the gene name '\"g2' opens a quote"},
      {"gene,a\ng1,1\ncaf\xe9,3\n", "line 3, column 1: the gene name is not UTF-8"},
      {"\xff\xfeg", "is UTF-16 text; save it as UTF-8"},
      {std::string_view("BAM\1\0", 5), "is a binary file"},
      {std::string_view("PK\3\4\0", 5), "is a workbook or zip file that is cut short"},
      {"\xd0\xcf\x11\xe0", "is an old Excel file"},
  };
  for (const auto& [table, message] : cases) {
    EXPECT_THAT(Read(table), HasSubstr(std::string(message))) << table;
    EXPECT_TRUE(experiments_.empty()) << table;
  }
}

TEST_F(TextTableTest, RefusesAFolderAndAMissingFile) {
  options_.files = {folder_};
  EXPECT_THAT(ReadFiles(), HasSubstr("is a folder"));
  options_.files = {Write("t.txt", kClean), folder_ / "absent"};
  EXPECT_THAT(ReadFiles(), HasSubstr("absent does not exist"));
  EXPECT_TRUE(experiments_.empty());
}

TEST_F(TextTableTest, ChecksEveryRowLengthBeforeTheFirstBlock) {
  options_.block_values = 1;
  EXPECT_THAT(Read("G1,G2\n0.5,1\n0.5,2\n0.5,3\n0.5,4,5\n"), HasSubstr("line 5"));
  EXPECT_TRUE(experiments_.empty());
}

TEST_F(TextTableTest, ReadsGzipOfAnyNumberOfMembersAndRefusesEveryTruncation) {
  std::string members;
  for (const char c : kClean) members += Gzip({c});
  EXPECT_EQ(Read(members + Gzip("")), kCleanResult);
  std::string packed = Gzip(std::string(kClean));
  EXPECT_EQ(Read(packed), kCleanResult);
  for (std::size_t size = 2; size < packed.size(); ++size) {
    EXPECT_THAT(Read(packed.substr(0, size)), HasSubstr("cut short")) << size;
  }
  packed[packed.size() - 6] ^= 1;
  EXPECT_THAT(Read(packed), HasSubstr("damaged"));
}

TEST_F(TextTableTest, ReadsAPipe) {
  int ends[2];
  ASSERT_EQ(pipe(ends), 0);
  const std::string packed = Gzip("g1\t5\ng2\t6\n");
  ASSERT_EQ(write(ends[1], packed.data(), packed.size()), std::ssize(packed));
  close(ends[1]);
  options_.files = {fmt::format("/dev/fd/{}", ends[0])};
  EXPECT_EQ(ReadFiles(), "g1 g2 | ? 5 6");
  close(ends[0]);
}

TEST_F(TextTableTest, IsUnharmedByAFileThatShrinks) {
  const auto reader = OpenTable(Write("t.txt", kClean), {});
  Write("t.txt", "");
  EXPECT_THAT(reader->Next(1).at(0).values.values, ElementsAre(1.5, -3, 4));
}

std::string RandomCell(std::mt19937_64& random) {
  const double value = std::lognormal_distribution(0.0, 8.0)(random);
  switch (random() % 9) {
    case 4:
    case 5:
    case 6:
      return fmt::format("{:.{}f}", random() % 2 == 0 ? value : -value, random() % 10);
    case 0:
      return "NA";
    case 1:
      return std::to_string(random() % 100000);
    case 2:
      return fmt::format("{:.3e}", -value);
    case 3:
      return fmt::format(" {:.25f} ", value);
    default:
      return fmt::format("{}", value);
  }
}

// The rows of a labelled, tab-separated table.
std::vector<std::vector<double>> ParsePlainly(const std::string& table) {
  std::vector<std::vector<double>> rows;
  std::istringstream lines(table.substr(table.find('\n') + 1));
  for (std::string line; std::getline(lines, line);) {
    std::istringstream cells(line.substr(line.find('\t') + 1));
    rows.emplace_back();
    for (std::string cell; std::getline(cells, cell, '\t');) {
      rows.back().push_back(cell == "NA" ? kMissing : std::strtod(cell.c_str(), nullptr));
    }
  }
  return rows;
}

TEST_F(TextTableTest, AgreesWithAPlainParserOnThreadsAndInBlocks) {
  constexpr std::size_t kRows = 601;
  constexpr std::size_t kColumns = 307;
  std::mt19937_64 random(1);
  std::string table = "id";
  for (std::size_t column = 0; column < kColumns; ++column) table += fmt::format("\tc{}", column);
  for (std::size_t row = 0; row < kRows; ++row) {
    table += fmt::format("\nr{}", row);
    for (std::size_t column = 0; column < kColumns; ++column) table += "\t" + RandomCell(random);
  }
  const std::vector<std::vector<double>> expected = ParsePlainly(table);
  std::string german = table;
  std::replace(german.begin(), german.end(), '.', ',');
  std::replace(german.begin(), german.end(), '\t', ';');
  std::string spaced = table;
  std::replace(spaced.begin(), spaced.end(), '\t', ' ');
  std::string members;
  for (std::size_t at = 0; at < table.size(); at += 5000) members += Gzip(table.substr(at, 5000));

  options_.block_values = 50'000;
  for (const std::string& saved : {table, german, spaced, Gzip(table), members}) {
    for (const Axis axis : {Axis::kRows, Axis::kColumns}) {
      options_.read.genes_in = axis;
      const std::string result = Read(saved);
      ASSERT_EQ(experiments_.size(), axis == Axis::kRows ? kColumns : kRows)
          << result.substr(0, 200);
      for (std::size_t row = 0; row < kRows; ++row) {
        for (std::size_t column = 0; column < kColumns; ++column) {
          const double value = axis == Axis::kRows ? experiments_[column].values.values[row]
                                                   : experiments_[row].values.values[column];
          const double plain = expected[row][column];
          ASSERT_TRUE(value == plain || (std::isnan(value) && std::isnan(plain)))
              << row << " " << column;
        }
      }
    }
  }
}

}  // namespace
}  // namespace silenced
