#include "clients/cli/arguments.h"
#include "clients/cli/command.h"
#include "clients/cli/project_state.h"
#include "core/data/error.h"

namespace silenced {
namespace {

class RetractCommand : public Command {
 public:
  Usage Describe() override {
    return {"retract",
            "Take experiments out of a project's network",
            {ProjectArgument(project_),
             IdArguments(ids_, false),
             {"--batch", "NAME", "In place of IDs: every experiment of this batch",
              [this](const std::string& name) { batch_ = name; }},
             WaitFlag(wait_)},
            R"(If an ID is unknown, nothing is retracted. 'silence send --replace' restores an
experiment.

Examples:
  silence retract liver mouse12 mouse17 --wait
  silence retract liver --batch run7)",
            [this] {
              if (ids_.empty() != batch_.has_value()) throw Error("give either IDs or --batch");
            }};
  }

  void Run(const ClientOptions& daemon) override {
    Client client(daemon);
    FinishEdit(client, project_, "retracted",
               batch_ ? client.RetractBatch(project_, *batch_) : client.Retract(project_, ids_),
               wait_);
  }

 private:
  std::optional<std::string> batch_;
  std::string project_;
  std::vector<std::string> ids_;
  bool wait_ = false;
};

}  // namespace

std::unique_ptr<Command> MakeRetract() { return std::make_unique<RetractCommand>(); }

}  // namespace silenced
