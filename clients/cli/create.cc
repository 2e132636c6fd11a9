#include <fmt/core.h>

#include <limits>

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
                R"(A name has up to 64 letters, digits, '.', '_' and '-'. The settings cannot
change later. Without --regulators, an edge from A to B means only that A
predicts B.

Example:
  silence create liver --regulators tfs.txt --transform log-cpm)"};
    network_.Declare(usage);
    usage.arguments.push_back(
        {"--top", "K", "How many edges to publish (default 1000)", [this](const std::string& text) {
           settings_.set_top(ParseCount(text, std::numeric_limits<std::uint32_t>::max()));
         }});
    usage.arguments.push_back(
        {"--tolerance", "SHARE", "How far a published value may lag the exact one (default 0.05)",
         [this](const std::string& text) { settings_.set_tolerance(ParseNumber(text)); }});
    return usage;
  }

  void Run(const ClientOptions& daemon) override {
    const Transform& transform = network_.transform;
    settings_.set_transform(static_cast<v1::Transform>(transform.kind));
    if (transform.kind == TransformKind::kAsinh) settings_.set_cofactor(transform.cofactor);
    settings_.set_quarantine_off(!network_.quarantine);
    const std::vector<std::string> regulators = network_.ReadRegulators();
    const v1::Acknowledgement created = Client(daemon).Create(project_, settings_, regulators);
    Note(fmt::format(
        "created {}, with {}", project_,
        regulators.empty() ? "every gene as a regulator" : Count(regulators.size(), "regulator")));
    for (const std::string& note : created.notes()) Note(note);
  }

 private:
  std::string project_;
  NetworkArguments network_;
  v1::Settings settings_;
};

}  // namespace

std::unique_ptr<Command> MakeCreate() { return std::make_unique<CreateCommand>(); }

}  // namespace silenced
