#include "clients/cli/arguments.h"
#include "clients/cli/command.h"
#include "clients/cli/project_state.h"
#include "clients/cpp/client.h"

namespace silenced {
namespace {

class ListCommand : public Command {
 public:
  Usage Describe() override {
    return {"list",
            "List the daemon's projects",
            {Flag("--json", "Print JSON, with each project's full status", json_)},
            R"(The output is TSV, ordered by name.

Example:
  silence list | column -t)"};
  }

  void Run(const ClientOptions& daemon) override {
    Client client(daemon);
    PrintProjects(client, json_);
  }

 private:
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> MakeList() { return std::make_unique<ListCommand>(); }

}  // namespace silenced
