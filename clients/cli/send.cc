#include <fmt/core.h>
#include <pwd.h>
#include <unistd.h>

#include "clients/cli/arguments.h"
#include "clients/cli/command.h"
#include "clients/cli/console.h"
#include "clients/cli/dry_run.h"
#include "clients/cli/project_state.h"
#include "clients/cli/send_report.h"
#include "clients/cpp/client.h"
#include "core/data/error.h"

namespace silenced {
namespace {

std::string UserName() {
  const passwd* user = getpwuid(geteuid());
  return user != nullptr ? user->pw_name : std::to_string(geteuid());
}

class SendCommand : public Command {
 public:
  Usage Describe() override {
    Usage usage{"send",
                "Store experiments in a project",
                {ProjectArgument(project_)},
                R"(Once this returns, the experiments are on disk. Genes match by name, in any
order. Sending a file again is harmless: what is stored already is skipped.

Examples:
  silence send liver counts.tsv.gz --samples sheet.csv --wait
  silence send liver run7/*.tsv --batch run7)"};
    input_.Declare(usage);
    usage.arguments.push_back(
        Flag("--replace", "Overwrite experiments of the same ID, retracted or not", replace_));
    usage.arguments.push_back(Flag(
        "--dry-run", "Print what would become of each experiment, and store nothing", dry_run_));
    usage.arguments.push_back(WaitFlag(wait_));
    return usage;
  }

  void Run(const ClientOptions& daemon) override {
    Client client(daemon);
    // Also fails before a long read, and without blaming a file.
    const v1::Status status = client.Status(project_);
    input_.options.read.known_genes = [&](std::size_t most) {
      return KnownGenes(client, project_, most);
    };
    const SendOptions options{replace_, input_.accept_panel, UserName(), status.panel_hash()};
    if (dry_run_) return DryRun(client, project_, input_.options, options);
    input_.options.read_ahead = true;
    SendReport report(project_);
    try {
      SendFiles(client, options, report);
    } catch (const Error&) {
      report.ExplainPartialSend();
      throw;
    }
    report.Summarise();
    FinishChange(client, project_, report.last(), wait_);
  }

 private:
  void SendFiles(Client& client, const SendOptions& options, SendReport& report) const {
    Progress progress("sending");
    ReadInput(input_.options, [&](Block& block) {
      client.Send(project_, block.table.genes, block.experiments, options,
                  [&](std::span<const Experiment> sent, const v1::Acknowledgement& answer) {
                    report.Add(sent, block.unnamed, answer);
                  });
      progress.Update(block.progress);
    });
  }

  std::string project_;
  InputArguments input_;
  bool replace_ = false;
  bool dry_run_ = false;
  bool wait_ = false;
};

}  // namespace

std::unique_ptr<Command> MakeSend() { return std::make_unique<SendCommand>(); }

}  // namespace silenced
