#include "clients/cli/arguments.h"
#include "clients/cli/command.h"
#include "clients/cli/console.h"
#include "clients/cli/project_state.h"
#include "clients/formats/gene_list.h"
#include "core/data/error.h"

namespace silenced {
namespace {

class ConfigureCommand : public Command {
 public:
  Usage Describe() override {
    Usage usage{
        "configure",
        "Change a project's regulators or how many edges it publishes",
        {ProjectArgument(project_),
         {"--regulators", "FILE", "The new list of regulators",
          [this](const std::string& path) { regulator_file_ = path; }},
         Flag("--no-regulators", "Drop the list: every gene may regulate", every_gene_)},
        R"(The network becomes what it would be had the project been made this way.

Example:
  silence configure liver --regulators more_tfs.txt --top 5000 --wait)",
        [this] {
          if (regulator_file_ && every_gene_) {
            throw Error("--regulators and --no-regulators exclude each other");
          }
          if (!regulator_file_ && !every_gene_ && !publishing_.top && !publishing_.tolerance) {
            throw Error("name a setting to change");
          }
        }};
    publishing_.Declare(usage);
    usage.arguments.push_back(WaitFlag(wait_));
    return usage;
  }

  void Run(const ClientOptions& daemon) override {
    v1::ConfigureRequest changes;
    if (every_gene_) changes.mutable_regulators();
    if (regulator_file_) {
      const std::vector<std::string> names = ReadGeneList(*regulator_file_);
      changes.mutable_regulators()->mutable_names()->Assign(names.begin(), names.end());
    }
    publishing_.CopyTo(changes);
    Client client(daemon);
    const v1::Acknowledgement answer = client.Configure(project_, changes);
    Note(project_ + ": changed the settings");
    for (const std::string& note : answer.notes()) Note(note);
    FinishChange(client, project_, answer, wait_);
  }

 private:
  std::string project_;
  std::optional<std::filesystem::path> regulator_file_;
  bool every_gene_ = false;
  PublishingArguments publishing_;
  bool wait_ = false;
};

}  // namespace

std::unique_ptr<Command> MakeConfigure() { return std::make_unique<ConfigureCommand>(); }

}  // namespace silenced
