#include <fmt/core.h>

#include "clients/cli/analysis_arguments.h"
#include "clients/cli/arguments.h"
#include "clients/cli/command.h"
#include "clients/cli/console.h"
#include "clients/cli/findings.h"
#include "clients/cli/shard_file.h"
#include "core/data/dataset.h"
#include "core/data/text.h"
#include "core/matrix/threads.h"

namespace silenced {
namespace {

ShardNumber ParseShard(const std::string& text) {
  const std::size_t slash = text.find('/');
  if (slash == std::string::npos || text.starts_with("0/")) {
    throw Error(Quoted(text) + " is not of the form I/N, with I from 1 to N");
  }
  const std::uint64_t count = ParseCount(text.substr(slash + 1), kMostShards);
  return {static_cast<std::uint32_t>(ParseCount(text.substr(0, slash), count)),
          static_cast<std::uint32_t>(count)};
}

void PrintShard(ShardNumber number, Analysis analysis, const Dataset& dataset) {
  ShardWriter writer(number, analysis, dataset, Print);
  analysis.run.pieces = &writer;
  AnalyseHere(analysis, ProblemOf(dataset));
  Note(fmt::format("shard {}/{} holds {} of the work", number.index, number.count,
                   Count(writer.Finish(), "piece")));
}

class InferCommand : public Command {
 public:
  Usage Describe() override {
    Usage usage{"infer",
                "Print the network of some tables, with no daemon",
                {},
                R"(Gives the edges that a project would have after 'silence send' of the same
files, in the format of 'silence edges'. It needs at least 3 experiments.

Example:
  silence infer counts.tsv --regulators tfs.txt --top 5000 > edges.tsv)"};
    input_.Declare(usage);
    network_.Declare(usage);
    analysis_.Declare(usage);
    usage.arguments.push_back(FormatOption(format_));
    usage.arguments.push_back(ThreadsOption(threads_));
    usage.arguments.push_back({"--shard", "I/N", "Do only part I of N, for 'silence merge'",
                               [this](const std::string& text) { shard_ = ParseShard(text); }});
    return usage;
  }

  void Run(const ClientOptions& /*daemon*/) override {
    SetThreads(threads_);
    const Analysis analysis = analysis_.Read();
    Dataset dataset({.transform = network_.transform,
                     .regulators = network_.ReadRegulators(),
                     .quarantine = network_.quarantine,
                     .intake = {.accept_panel = input_.accept_panel}});
    Read(dataset);
    for (const std::string& note : dataset.Notes()) Note(note);

    if (shard_) return PrintShard(*shard_, analysis, dataset);
    const Inference result = AnalyseHere(analysis, ProblemOf(dataset));
    const std::vector<std::string>& genes = dataset.study().panel->genes();
    PrintFindings(result, genes, format_);
    if (!result.table.empty() || !analysis.tag.empty()) return;
    Note(fmt::format("{} from {} of {}", Count(result.edges.size(), "edge"),
                     Count(dataset.entries().size(), "experiment"), Count(genes.size(), "gene")));
  }

 private:
  void Read(Dataset& dataset) {
    input_.options.read.known_genes = [&](std::size_t /*most*/) {
      const Study& study = dataset.study();
      std::vector<std::string> names = study.panel->genes();
      names.insert(names.end(), study.regulators.begin(), study.regulators.end());
      return names;
    };
    Progress progress("reading");
    ReadInput(input_.options, [&](Block& block) {
      for (const std::string& note : dataset.Add(block.table.genes, std::move(block.experiments))) {
        NoteOnce(note);
      }
      progress.Update(block.progress);
    });
  }

  InputArguments input_;
  NetworkArguments network_;
  AnalysisArguments analysis_;
  EdgeFormat format_{};
  int threads_ = 0;
  std::optional<ShardNumber> shard_;
};

}  // namespace

std::unique_ptr<Command> MakeInfer() { return std::make_unique<InferCommand>(); }

}  // namespace silenced
