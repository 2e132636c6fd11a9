#include "clients/cli/dry_run.h"

#include <fmt/format.h>

#include <map>
#include <random>
#include <unordered_set>

#include "clients/cli/console.h"
#include "clients/formats/escape.h"
#include "core/data/error.h"
#include "core/data/text.h"

namespace silenced {
namespace {

std::string_view Prospect(v1::Outcome outcome) {
  switch (outcome) {
    case v1::OUTCOME_STORED:
      return "new";
    case v1::OUTCOME_DUPLICATE:
      return "duplicate";
    case v1::OUTCOME_REPLACED:
      return "replaced";
    case v1::OUTCOME_RETRACTED:
      return "retracted";
    case v1::OUTCOME_PURGED:
      return "purged";
    default:
      return "refused";
  }
}

}  // namespace

void DryRun(Client& client, const std::string& project, InputOptions input, SendOptions options) {
  std::random_device device;
  options.rehearsal = std::uniform_int_distribution<std::uint64_t>(1)(device);
  std::size_t refused_files = 0;
  input.refused = [&](const Error& error) {
    if (error.code == ErrorCode::kUnavailable) throw Error(error);
    Note(fmt::format("would refuse {}", error.what()));
    ++refused_files;
  };

  std::vector<std::pair<std::string, v1::Outcome>> outcomes;
  // Verdicts follow the median, so only the last ones hold.
  std::unordered_set<std::string> quarantined;
  const auto take = [&](std::span<const Experiment> sent, const v1::Acknowledgement& answer) {
    for (int i = 0; i < answer.outcomes_size(); ++i) {
      outcomes.emplace_back(sent[i].id, answer.outcomes(i));
    }
    quarantined = {answer.rehearsal_quarantined().begin(), answer.rehearsal_quarantined().end()};
    for (const std::string& note : answer.notes()) NoteOnce(note);
  };
  Progress progress("checking");
  ReadInput(input, [&](Block& block) {
    client.Send(project, block.table.genes, block.experiments, options, take);
    progress.Update(block.progress);
  });

  std::map<std::string_view, std::size_t> counts;
  std::string table = "id\toutcome\n";
  for (const auto& [id, outcome] : outcomes) {
    const bool lands = outcome == v1::OUTCOME_STORED || outcome == v1::OUTCOME_REPLACED;
    const auto prospect = lands && quarantined.contains(id) ? "quarantined" : Prospect(outcome);
    ++counts[prospect];
    table += fmt::format("{}\t{}\n", TableCell(id), prospect);
  }
  Print(table);
  std::string summary = project + ": a dry run, so nothing is stored";
  for (const auto& [prospect, count] : counts) summary += fmt::format("; {} {}", count, prospect);
  if (refused_files > 0) summary += fmt::format("; {} refused", Count(refused_files, "file"));
  if (refused_files > 0 || counts.contains("refused")) throw Error(summary);
  Note(summary);
}

}  // namespace silenced
