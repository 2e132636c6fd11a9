#include <fmt/core.h>

#include <algorithm>

#include "clients/cli/arguments.h"
#include "clients/cli/command.h"
#include "clients/cli/console.h"
#include "clients/cli/project_state.h"
#include "clients/cpp/client.h"
#include "core/data/text.h"

namespace silenced {
namespace {

class RetractCommand : public Command {
 public:
  Usage Describe() override {
    return {"retract",
            "Take experiments out of a project's network",
            {ProjectArgument(project_),
             {.name = "ID",
              .help = "The experiments' IDs",
              .take = [this](const std::string& id) { ids_.push_back(id); },
              .required = true,
              .many = true},
             WaitFlag(wait_)},
            R"(If an ID is unknown, nothing is retracted. 'silence send --replace' restores an
experiment.

Example:
  silence retract liver mouse12 mouse17 --wait)"};
  }

  void Run(const ClientOptions& daemon) override {
    Client client(daemon);
    const v1::Acknowledgement answer = client.Retract(project_, ids_);
    const std::size_t repeats =
        std::count(answer.outcomes().begin(), answer.outcomes().end(), v1::OUTCOME_DUPLICATE);
    Note(fmt::format("{}: retracted {}{}", project_, Count(ids_.size() - repeats, "experiment"),
                     repeats > 0 ? "; " + Count(repeats, "was", "were") + " already" : ""));
    for (const std::string& note : answer.notes()) Note(note);
    FinishChange(client, project_, answer, wait_);
  }

 private:
  std::string project_;
  std::vector<std::string> ids_;
  bool wait_ = false;
};

}  // namespace

std::unique_ptr<Command> MakeRetract() { return std::make_unique<RetractCommand>(); }

}  // namespace silenced
