#include <fmt/core.h>

#include "clients/cli/arguments.h"
#include "clients/cli/command.h"
#include "clients/cli/console.h"
#include "clients/cli/job_text.h"
#include "clients/cli/json.h"
#include "clients/cli/project_state.h"
#include "clients/cpp/subscriber.h"
#include "core/data/text.h"

namespace silenced {
namespace {

void PrintHeading(const Mirror& mirror, const std::string& content) {
  const v1::Position& position = mirror.position();
  Print(fmt::format("# revision {}, {}, {}: {}\n", position.revision(), StateName(position.state()),
                    Count(position.experiments(), "experiment"), content));
}

void PrintSnapshot(const Mirror& mirror) {
  const std::vector<Edge> edges = mirror.Edges();
  PrintHeading(mirror, "snapshot of " + Count(edges.size(), "edge"));
  WriteEdgeLines(edges, mirror.genes(), "edge\t", Print);
}

void PrintDelta(const Mirror& mirror) {
  const Changes& changes = mirror.changes();
  PrintHeading(mirror, fmt::format("{} entered, {} left, {} changed", changes.entered.size(),
                                   changes.left.size(), changes.changed.size()));
  WriteEdgeLines(changes.entered, mirror.genes(), "entered\t", Print);
  WriteEdgeLines(changes.left, mirror.genes(), "left\t", Print);
  WriteEdgeLines(changes.changed, mirror.genes(), "changed\t", Print);
}

class WatchCommand : public Command {
 public:
  Usage Describe() override {
    return {"watch",
            "Print a project's published edges, then each change as it comes",
            {ProjectArgument(project_), Flag("--json", "Print one JSON object a line", json_)},
            R"(Runs until Ctrl-C, also across restarts of the daemon. After missing changes it
prints a new snapshot, which replaces all before it. Values lag the exact ones
by up to the project's tolerance.

Example:
  silence watch liver --json | jq -c '.entered[]?')"};
  }

  void Run(const ClientOptions& daemon) override {
    StopOnSignals();
    ClientOptions options = daemon;
    options.keep_waiting = [] { return !StopRequested(); };
    Subscriber::Listener listener{PrintSnapshot, PrintDelta, [](const v1::Job& job) {
                                    Print(fmt::format("# {}\n", DescribeJob(job)));
                                  }};
    if (json_) {
      listener = {[](const Mirror& mirror) { Print(SnapshotJson(mirror)); },
                  [](const Mirror& mirror) { Print(DeltaJson(mirror)); },
                  [](const v1::Job& job) { Print(JobEventJson(job)); }};
    }
    Subscriber(project_, options).Run(listener);
  }

 private:
  std::string project_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> MakeWatch() { return std::make_unique<WatchCommand>(); }

}  // namespace silenced
