#include <fmt/core.h>

#include "clients/cli/arguments.h"
#include "clients/cli/command.h"
#include "clients/cli/console.h"
#include "core/data/dataset.h"
#include "core/data/text.h"
#include "core/matrix/threads.h"
#include "core/methods/registry.h"
#include "proto/wire/host.h"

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
    method_.Declare(usage);
    usage.arguments.push_back(TopOption(top_));
    usage.arguments.push_back(FormatOption(format_));
    usage.arguments.push_back(ThreadsOption(threads_));
    return usage;
  }

  void Run(const ClientOptions& /*daemon*/) override {
    SetThreads(threads_);
    Dataset dataset({.transform = network_.transform,
                     .regulators = network_.ReadRegulators(),
                     .quarantine = network_.quarantine,
                     .intake = {.accept_panel = input_.accept_panel}});
    Read(dataset);
    for (const std::string& note : dataset.Notes()) Note(note);

    Progress progress("inferring");
    method_.run.top = top_;
    method_.run.progress = [&](double share) { progress.Update(share); };
    MemoryBudget budget(DefaultMemoryBudget());
    const Inference result = Infer(*method_.method, ProblemOf(dataset), method_.run, budget);
    for (const std::string& note : result.notes) Note(note);
    const std::vector<std::string>& genes = dataset.study().panel->genes();
    EdgeWriter writer(format_, Print);
    writer.Write(result.edges, genes);
    writer.Finish();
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
  MethodArguments method_;
  std::optional<std::uint64_t> top_;
  EdgeFormat format_{};
  int threads_ = 0;
};

}  // namespace

std::unique_ptr<Command> MakeInfer() { return std::make_unique<InferCommand>(); }

}  // namespace silenced
