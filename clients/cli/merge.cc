#include "clients/cli/arguments.h"
#include "clients/cli/command.h"
#include "clients/cli/findings.h"
#include "clients/cli/shard_file.h"
#include "core/matrix/threads.h"

namespace silenced {
namespace {

class MergeCommand : public Command {
 public:
  Usage Describe() override {
    Argument shards = FilesArgument(files_);
    shards.help = "Every shard of one run, in any order";
    return {"merge",
            "Print the result of the shards of 'infer --shard'",
            {shards, FormatOption(format_), ThreadsOption(threads_)},
            R"(The result equals that of a single run. A shard that is missing, repeated,
unfinished or of another run is refused.

Example:
  silence infer counts.tsv --method genie3 --shard 1/2 > 1.shard
  silence infer counts.tsv --method genie3 --shard 2/2 > 2.shard
  silence merge 1.shard 2.shard > edges.tsv)"};
  }

  void Run(const ClientOptions& /*daemon*/) override {
    SetThreads(threads_);
    MergedShards shards(files_);
    Analysis analysis = shards.analysis();
    analysis.run.pieces = &shards;
    const Problem problem = shards.problem();
    PrintFindings(AnalyseHere(analysis, problem), problem.study.panel->genes(), format_);
  }

 private:
  std::vector<std::filesystem::path> files_;
  EdgeFormat format_{};
  int threads_ = 0;
};

}  // namespace

std::unique_ptr<Command> MakeMerge() { return std::make_unique<MergeCommand>(); }

}  // namespace silenced
