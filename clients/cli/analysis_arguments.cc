#include "clients/cli/analysis_arguments.h"

#include "clients/cli/arguments.h"

namespace silenced {

void AnalysisArguments::Declare(Usage& usage) {
  usage.arguments.insert(
      usage.arguments.end(),
      {{"--method", "M", "One of those that 'silence methods' lists (default live)",
        [this](const std::string& name) { analysis_.method = FindMethod(name).name; }},
       {.name = "--option",
        .value = "NAME=VALUE",
        .help = "One of the method's options",
        .take =
            [this](const std::string& text) {
              auto [name, value] = ParseAssignment(text);
              analysis_.run.options[name] = std::move(value);
            },
        .many = true},
       SeedOption(analysis_.run.seed),
       TopOption(analysis_.run.top)});
  usage.check = [this] { analysis_.Check(); };
}

Analysis AnalysisArguments::Read() const { return analysis_; }

}  // namespace silenced
