// The parsers of everything but experiments. The first byte chooses one.
#include <fmt/core.h>

#include <array>

#include "clients/cli/feed_journal.h"
#include "clients/cli/shard_file.h"
#include "clients/cli/when.h"
#include "clients/formats/edge_reader.h"
#include "clients/formats/gene_list.h"
#include "clients/formats/gmt.h"
#include "clients/formats/input.h"
#include "clients/formats/sample_sheet.h"
#include "clients/formats/square_table.h"
#include "core/data/fingerprint.h"
#include "core/data/mix.h"
#include "tests/fuzz/support.h"

namespace silenced::fuzz {
namespace {

std::filesystem::path AsFile(std::string_view text) { return ScratchFile("input.txt", text); }

void Label(std::string_view sheet, std::string_view table) {
  ReadInput({.files = {ScratchFile("table.tsv", table)},
             .read = {.genes_in = Axis::kColumns},
             .sample_sheet = AsFile(sheet)},
            [](Block&) {});
}

void TrySheetOfNames(std::string_view text) {
  const SampleSheet sheet(AsFile(text));
  Labels labels;
  for (const std::string& id : sheet.Ids()) sheet.Amend(id, labels);
  Label(text, "id\tx\ty\na\t1\t2\nb\t3\t5\n");
}

void TrySheetOfRows(std::string_view text) { Label(text, "x\ty\n1.5\t2\n3.5\t5\n"); }

void TryGeneList(std::string_view text) {
  Require(!ReadGeneList(AsFile(text)).empty(), "a gene list is never empty");
}

void TryEdges(std::string_view text) { ReadEdges(AsFile(text)); }

void TryGoldStandard(std::string_view text) { ReadGoldStandard(AsFile(text)); }

void TryGeneSets(std::string_view text) {
  Require(!ReadGeneSets(AsFile(text)).sets.empty(), "a GMT file has a set");
}

void TrySquare(std::string_view text) {
  SquareTable table(AsFile(text));
  std::vector<double> cells(table.genes().size() * table.genes().size());
  std::move(table).Read(cells, [](double) {});
}

// Mutations would never meet the checksum, so it is added here, unless the input has one.
void TryShard(std::string_view text) {
  std::string sealed(text);
  if (text.find("\nend ") == std::string_view::npos) {
    std::uint64_t checksum = 0;
    while (!text.empty()) {
      const std::string_view line = TakeUntil(text, '\n');
      if (!line.empty()) checksum = Mix(checksum + HashBytes(line));
    }
    sealed += fmt::format("\nend {:016x}\n", checksum);
  }
  const MergedShards shards(std::array{AsFile(sealed)});
  const Problem problem = shards.problem();
  std::vector<double> values(problem.genes());
  for (std::size_t i = 0; i < problem.experiments(); ++i) problem.read(i, values);
}

void TryJournal(std::string_view text) {
  const std::filesystem::path copy = Scratch() / "journal";
  const FeedJournal journal = FeedJournal::Load(AsFile(text));
  journal.Save(copy);
  Require(FeedJournal::Load(copy).files.size() == journal.files.size(), "a journal reads back");
  FeedMark::FromSender(std::string(text));
}

void TryWhen(std::string_view text) { ParseWhen(std::string(text)); }

}  // namespace

void Try(std::string_view input) {
  constexpr std::array kParsers{TrySheetOfNames, TrySheetOfRows, TryGeneList, TryEdges,
                                TryGoldStandard, TryGeneSets,    TrySquare,   TryShard,
                                TryJournal,      TryWhen};
  const auto parse = kParsers[TakeChoice(input) % kParsers.size()];
  try {
    parse(input);
  } catch (const Error&) {
  }
}

}  // namespace silenced::fuzz
