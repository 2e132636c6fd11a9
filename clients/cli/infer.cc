#include <fmt/core.h>

#include "clients/cli/analysis_arguments.h"
#include "clients/cli/arguments.h"
#include "clients/cli/command.h"
#include "clients/cli/console.h"
#include "clients/cli/findings.h"
#include "core/data/dataset.h"
#include "core/data/text.h"
#include "core/matrix/threads.h"

namespace silenced {
namespace {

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

    const Inference result = AnalyseHere(analysis, ProblemOf(dataset));
    const std::vector<std::string>& genes = dataset.study().panel->genes();
    PrintFindings(result, genes, format_);
    if (!result.table.empty()) return;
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
      for (const std::string& note : dataset.Add(block.table.genes, block.experiments)) {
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
};

}  // namespace

std::unique_ptr<Command> MakeInfer() { return std::make_unique<InferCommand>(); }

}  // namespace silenced
