#include <fmt/core.h>

#include "clients/cli/arguments.h"
#include "clients/cli/command.h"
#include "clients/cli/console.h"
#include "clients/cli/job_text.h"
#include "clients/cli/json.h"
#include "clients/cli/project_state.h"
#include "clients/cpp/client.h"
#include "core/data/text.h"
#include "proto/wire/convert.h"

namespace silenced {
namespace {

std::string DescribeState(const v1::Status& status) {
  std::string state(StateName(status.position().state()));
  if (!status.failure().empty()) state += ": " + status.failure();
  if (status.experiments_needed() > 0) {
    state += ", needs " + Count(status.experiments_needed(), "more experiment");
  }
  if (status.sequence() > status.position().applied_sequence()) state += ", a refresh is due";
  return state;
}

std::string StatusText(const v1::Status& status) {
  const v1::Settings& settings = status.settings();
  const Transform transform = TransformOf(settings);
  std::string text;
  const auto line = [&](std::string_view label, const auto& value) {
    text += fmt::format("{:<14}{}\n", label, value);
  };
  line("project", status.project());
  line("state", DescribeState(status));
  line("experiments", status.experiments());
  line("quarantined", settings.quarantine_off() ? "off" : std::to_string(status.quarantined()));
  if (const std::int64_t last = status.last_experiment_unix_milliseconds(); last != 0) {
    line("last sent", UtcTime(last));
  }
  line("genes", status.genes());
  line("regulators", status.regulators());
  line("transform", Name(transform.kind));
  if (transform.kind == TransformKind::kAsinh) line("cofactor", transform.cofactor);
  line("top", settings.top());
  line("tolerance", settings.tolerance());
  line("revision", status.position().revision());
  if (status.has_last_refresh()) {
    const v1::Refresh& refresh = status.last_refresh();
    line("last refresh", fmt::format("{}, {:.1f} ms", RouteName(refresh), refresh.milliseconds()));
  }
  for (const v1::Job& job : status.jobs()) text += DescribeJob(job) + '\n';
  return text;
}

class StatusCommand : public Command {
 public:
  Usage Describe() override {
    Argument project = ProjectArgument(project_);
    project.help += " (default: list every project)";
    project.required = false;
    return {"status",
            "Show a project's size, settings and last refresh",
            {project, Flag("--json", "Print JSON", json_)},
            R"(Example:
  silence status liver --json | jq .last_refresh)"};
  }

  void Run(const ClientOptions& daemon) override {
    Client client(daemon);
    if (project_.empty()) return PrintProjects(client, json_);
    const v1::Status status = client.Status(project_);
    Print(json_ ? StatusJson(status) : StatusText(status));
  }

 private:
  std::string project_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> MakeStatus() { return std::make_unique<StatusCommand>(); }

}  // namespace silenced
