// The subcommands of `silence`. Each has its own file, and a place in main.cc's list.
#pragma once

#include <memory>

#include "clients/cli/command_line.h"
#include "clients/cpp/client_options.h"

namespace silenced {

class Command {
 public:
  virtual ~Command() = default;

  // The arguments write into this object.
  virtual Usage Describe() = 0;

  // Throws Error if it fails or is refused.
  virtual void Run(const ClientOptions& daemon) = 0;
};

std::unique_ptr<Command> MakeCreate();
std::unique_ptr<Command> MakeSend();
std::unique_ptr<Command> MakeFeed();
std::unique_ptr<Command> MakeRetract();
std::unique_ptr<Command> MakeRelease();
std::unique_ptr<Command> MakeRelabel();
std::unique_ptr<Command> MakeConfigure();
std::unique_ptr<Command> MakeExperiments();
std::unique_ptr<Command> MakeExport();
std::unique_ptr<Command> MakeEdges();
std::unique_ptr<Command> MakeExplain();
std::unique_ptr<Command> MakeWatch();
std::unique_ptr<Command> MakeDashboard();
std::unique_ptr<Command> MakeStatus();
std::unique_ptr<Command> MakeList();
std::unique_ptr<Command> MakeDelete();
std::unique_ptr<Command> MakePurge();
std::unique_ptr<Command> MakeBackup();
std::unique_ptr<Command> MakeInfer();
std::unique_ptr<Command> MakeMethods();
std::unique_ptr<Command> MakeInspect();
std::unique_ptr<Command> MakeMatrix();
std::unique_ptr<Command> MakeSimulate();
std::unique_ptr<Command> MakeEvaluate();
std::unique_ptr<Command> MakeEnrich();
std::unique_ptr<Command> MakeKeygen();
std::unique_ptr<Command> MakeMerge();
std::unique_ptr<Command> MakeHistory();
std::unique_ptr<Command> MakeDiff();
std::unique_ptr<Command> MakePinAdd();
std::unique_ptr<Command> MakePinList();
std::unique_ptr<Command> MakePinExport();
std::unique_ptr<Command> MakePinRemove();
std::unique_ptr<Command> MakeJobStart();
std::unique_ptr<Command> MakeJobList();
std::unique_ptr<Command> MakeJobFollow();
std::unique_ptr<Command> MakeJobCancel();
std::unique_ptr<Command> MakeCompletionBash();
std::unique_ptr<Command> MakeCompletionZsh();
// `commands` may be filled later, and must outlive the result.
std::unique_ptr<Command> MakeCompletionWords(Usage program, const std::vector<Usage>& commands);

std::unique_ptr<Command> MakeGroup(std::string name, std::string summary);

}  // namespace silenced
