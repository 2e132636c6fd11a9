#include <fmt/core.h>

#include <filesystem>

#include "clients/cli/command.h"
#include "clients/cli/console.h"
#include "clients/cpp/client.h"
#include "core/data/error.h"
#include "core/data/text.h"

namespace silenced {
namespace {

class BackupCommand : public Command {
 public:
  Usage Describe() override {
    const auto take_folder = [this](const std::string& path) {
      if (path.empty()) throw Error("name a folder");
      folder_ = std::filesystem::absolute(path);
    };
    return {
        "backup",
        "Copy all projects into a new folder while the daemon runs",
        {{"FOLDER", "", "A new or empty folder that the daemon may write to", take_folder, true}},
        R"-(The daemon writes the copy, on its own machine, and checks it against checksums.
Sends go on meanwhile. 'silenced restore' makes a data folder of it.

Example:
  silence backup /mnt/archive/silenced-$(date +%F))-"};
  }

  void Run(const ClientOptions& daemon) override {
    Client client(daemon);
    const v1::Backup backup = [&] {
      const Progress progress("copying");
      return client.Backup(folder_);
    }();
    Note(fmt::format("backed up all projects, {}, in {}", Bytes(backup.bytes()), folder_));
  }

 private:
  std::string folder_;
};

}  // namespace

std::unique_ptr<Command> MakeBackup() { return std::make_unique<BackupCommand>(); }

}  // namespace silenced
