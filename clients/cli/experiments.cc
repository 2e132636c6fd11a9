#include <fmt/core.h>

#include <cmath>

#include "clients/cli/arguments.h"
#include "clients/cli/command.h"
#include "clients/cli/console.h"
#include "clients/cli/json.h"
#include "clients/cli/project_state.h"
#include "clients/formats/experiment_writer.h"
#include "proto/wire/convert.h"

namespace silenced {
namespace {

class ExperimentsCommand : public Command {
 public:
  Usage Describe() override {
    return {"experiments",
            "List a project's experiments with their labels and verdicts",
            {ProjectArgument(project_), Flag("--json", "Print one JSON object a line", json_)},
            R"(The verdict is 'used', 'quarantined' (its spread is ten times off the median) or
'released'. Retracted experiments are not listed.

Example:
  silence experiments liver | grep quarantined)"};
  }

  void Run(const ClientOptions& daemon) override {
    std::vector<SheetRow> rows;
    Client(daemon).Experiments(project_, false, [&](const v1::ExperimentPage& page) {
      if (json_) return Print(ExperimentLinesJson(page));
      for (const v1::StoredExperiment& one : page.experiments()) {
        rows.push_back({one.id(),
                        FromWire(one.labels()),
                        {std::string(VerdictName(one.verdict())),
                         std::isnan(one.spread()) ? "" : fmt::format("{:.4g}", one.spread()),
                         UtcTime(one.unix_milliseconds()), one.sender()}});
      }
    });
    const std::vector<std::string> columns = {"verdict", "spread", "sent", "sender"};
    if (!json_) Print(SheetText(rows, columns));
  }

 private:
  std::string project_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> MakeExperiments() { return std::make_unique<ExperimentsCommand>(); }

}  // namespace silenced
