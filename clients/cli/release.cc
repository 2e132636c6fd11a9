#include "clients/cli/arguments.h"
#include "clients/cli/command.h"
#include "clients/cli/project_state.h"

namespace silenced {
namespace {

class ReleaseCommand : public Command {
 public:
  Usage Describe() override {
    return {"release",
            "Use experiments that are in quarantine",
            {ProjectArgument(project_), IdArguments(ids_, true), WaitFlag(wait_)},
            R"(They stay exempt until they are replaced. One experiment on another scale can
displace nearly all top edges, so check its units first.

Example:
  silence release liver mouse12 --wait)"};
  }

  void Run(const ClientOptions& daemon) override {
    Client client(daemon);
    FinishEdit(client, project_, "released", client.Release(project_, ids_), wait_);
  }

 private:
  std::string project_;
  std::vector<std::string> ids_;
  bool wait_ = false;
};

}  // namespace

std::unique_ptr<Command> MakeRelease() { return std::make_unique<ReleaseCommand>(); }

}  // namespace silenced
