#include <fmt/format.h>

#include "clients/cli/command.h"
#include "clients/cli/console.h"
#include "core/methods/registry.h"

namespace silenced {
namespace {

class MethodsCommand : public Command {
 public:
  Usage Describe() override {
    return {"methods",
            "List the inference methods and their options",
            {},
            R"(Each line that is not indented starts with a name for --method.

Example:
  silence infer counts.tsv --method spearman --option silencing=exact)"};
  }

  void Run(const ClientOptions& /*daemon*/) override {
    std::string text;
    for (const Method& method : Methods()) {
      text += fmt::format("{}\t{}\n", method.name, method.summary);
      for (const MethodOption& option : method.options) {
        const std::string values =
            option.choices.empty() ? "NUMBER" : fmt::format("{}", fmt::join(option.choices, "|"));
        text += fmt::format("    --option {}={}  {} (default {})\n", option.name, values,
                            option.help, option.fallback);
      }
    }
    Print(text);
  }
};

}  // namespace

std::unique_ptr<Command> MakeMethods() { return std::make_unique<MethodsCommand>(); }

}  // namespace silenced
