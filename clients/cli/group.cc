#include <utility>

#include "clients/cli/command.h"

namespace silenced {
namespace {

class CommandGroup : public Command {
 public:
  explicit CommandGroup(Usage usage) : usage_(std::move(usage)) {}

  Usage Describe() override { return usage_; }
  void Run(const ClientOptions& /*daemon*/) override {}

 private:
  Usage usage_;
};

}  // namespace

std::unique_ptr<Command> MakeGroup(std::string name, std::string summary) {
  return std::make_unique<CommandGroup>(
      Usage{.name = std::move(name), .summary = std::move(summary), .group = true});
}

}  // namespace silenced
