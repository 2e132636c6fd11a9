#include <fmt/core.h>

#include "clients/cli/arguments.h"
#include "clients/cli/command.h"
#include "clients/cli/console.h"
#include "clients/cpp/client.h"
#include "core/data/text.h"

namespace silenced {
namespace {

class CreateCommand : public Command {
 public:
  Usage Describe() override {
    Usage usage{"create",
                "Make an empty project",
                {ProjectArgument(project_)},
                R"(A name has up to 64 letters, digits, '.', '_' and '-'. The transform and the
quarantine cannot change later. Without --regulators, an edge from A to B means
only that A predicts B.

Example:
  silence create liver --regulators tfs.txt --transform log-cpm)"};
    network_.Declare(usage);
    publishing_.Declare(usage);
    return usage;
  }

  void Run(const ClientOptions& daemon) override {
    v1::Settings settings;
    publishing_.CopyTo(settings);
    const Transform& transform = network_.transform;
    settings.set_transform(static_cast<v1::Transform>(transform.kind));
    if (transform.kind == TransformKind::kAsinh) settings.set_cofactor(transform.cofactor);
    settings.set_quarantine_off(!network_.quarantine);
    const std::vector<std::string> regulators = network_.ReadRegulators();
    const v1::Acknowledgement created = Client(daemon).Create(project_, settings, regulators);
    Note(fmt::format(
        "created {}, with {}", project_,
        regulators.empty() ? "every gene as a regulator" : Count(regulators.size(), "regulator")));
    for (const std::string& note : created.notes()) Note(note);
  }

 private:
  std::string project_;
  NetworkArguments network_;
  PublishingArguments publishing_;
};

}  // namespace

std::unique_ptr<Command> MakeCreate() { return std::make_unique<CreateCommand>(); }

}  // namespace silenced
