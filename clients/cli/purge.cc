#include "clients/cli/arguments.h"
#include "clients/cli/command.h"
#include "clients/cli/console.h"
#include "clients/cli/project_state.h"

namespace silenced {
namespace {

class PurgeCommand : public Command {
 public:
  Usage Describe() override {
    return {"purge",
            "Erase experiments from the disk for good, as when consent is withdrawn",
            {ProjectArgument(project_), IdArguments(ids_, true), WaitFlag(wait_)},
            R"(This cannot be undone; 'silence retract' can. It returns once the values and tags
of every version are in no file of the data folder. The project never takes these
IDs or values again. Earlier backups still hold them.

Example:
  silence purge cohort donor17)"};
  }

  void Run(const ClientOptions& daemon) override {
    Client client(daemon);
    const v1::Acknowledgement answer = [&] {
      const Progress progress("rewriting the data folder");
      return client.Purge(project_, ids_);
    }();
    FinishEdit(client, project_, "purged", answer, wait_);
    Note("backups from before now still hold the values; make a new one, and remove the old");
  }

 private:
  std::string project_;
  std::vector<std::string> ids_;
  bool wait_ = false;
};

}  // namespace

std::unique_ptr<Command> MakePurge() { return std::make_unique<PurgeCommand>(); }

}  // namespace silenced
