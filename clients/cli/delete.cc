#include <fmt/core.h>
#include <unistd.h>

#include <iostream>

#include "clients/cli/arguments.h"
#include "clients/cli/command.h"
#include "clients/cli/console.h"
#include "clients/cpp/client.h"
#include "core/data/error.h"
#include "core/data/text.h"

namespace silenced {
namespace {

// Throws unless the user agrees to lose `what`.
void Confirm(const std::string& what) {
  if (isatty(STDIN_FILENO) == 0) {
    throw Error(fmt::format("deleting {} cannot be undone; add --yes to confirm", what));
  }
  std::cerr << fmt::format("Delete {} for good? [y/N] ", what);
  std::string answer;
  std::getline(std::cin, answer);
  if (answer != "y" && answer != "Y" && answer != "yes") throw Error("nothing was deleted");
}

class DeleteCommand : public Command {
 public:
  Usage Describe() override {
    return {"delete",
            "Remove a project with all its experiments",
            {ProjectArgument(project_), Flag("--yes", "Do not ask", yes_)},
            R"(This cannot be undone. On a terminal it asks first; anywhere else it needs
--yes.

Example:
  silence delete trial --yes)"};
  }

  void Run(const ClientOptions& daemon) override {
    Client client(daemon);
    const std::string what = fmt::format(
        "{} and its {}", project_, Count(client.Status(project_).experiments(), "experiment"));
    if (!yes_) Confirm(what);
    client.Delete(project_);
    Note("deleted " + what);
  }

 private:
  std::string project_;
  bool yes_ = false;
};

}  // namespace

std::unique_ptr<Command> MakeDelete() { return std::make_unique<DeleteCommand>(); }

}  // namespace silenced
