#include "clients/formats/gene_list.h"

#include "tests/clients/formats/files.h"

namespace silenced {
namespace {

using GeneListTest = FilesTest;

TEST_F(GeneListTest, ReadsAListAsPeopleSaveIt) {
  for (const char* list : {
           "lexA\nrecA\nsigB\nlexA\n",
           "\xef\xbb\xbf\"lexA\"\r\n\r\n recA \r\n# note\r\nsigB # sigma",
           "TF\nlexA\nrecA\nsigB\n",
           "Gene name\nlexA,\nrecA,\nsigB\n",
           "My regulators\n\nlexA\nrecA\nsigB\n",
           "My regulators\n\nregulator\nlexA\nrecA\nsigB\n",
           "lexA, recA, sigB\n",
           "lexA recA sigB\n",
           "regulators\nlexA;recA;sigB\n",
           "sep=,\nfamily,TF\nHTH,lexA\n,recA\nsigma,sigB\n",
           "lexA\t0.5\nrecA\t0.2\nsigB\t1\n",
           "lexA\tTF\nrecA\tTF\nsigB\tTF\n",
           "\"\",\"x\"\n\"1\",\"lexA\"\n\"2\",\"recA\"\n\"3\",\"sigB\"\n",
           "\"x\"\n\"1\" \"lexA\"\n\"2\" \"recA\"\n\"3\" \"sigB\"\n",
       }) {
    EXPECT_THAT(ReadGeneList(Write("l.txt", list)), ElementsAre("lexA", "recA", "sigB")) << list;
  }
}

TEST_F(GeneListTest, KeepsAGeneThatIsSpelledLikeAHeader) {
  EXPECT_THAT(ReadGeneList(Write("l.txt", "MYC\nTF\n")), ElementsAre("MYC", "TF"));
}

TEST_F(GeneListTest, RefusesWhatIsEmptyOrAmbiguous) {
  const std::pair<const char*, const char*> cases[] = {
      {"\n", "is empty"},
      {"regulator\n", "names no gene"},
      {"lexA,recA\nsigB,codY\n", "line 1: cannot tell"},
      {"lexA\n2-Sep\n", "line 2: the gene name '2-Sep' is a date"},
  };
  for (const auto& [list, message] : cases) {
    const std::filesystem::path path = Write("l.txt", list);
    EXPECT_THAT([&] { ReadGeneList(path); }, testing::ThrowsMessage<Error>(HasSubstr(message)));
  }
}

}  // namespace
}  // namespace silenced
