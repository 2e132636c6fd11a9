#include <array>
#include <chrono>
#include <exception>
#include <new>
#include <vector>

#include "clients/cli/arguments.h"
#include "clients/cli/command.h"
#include "clients/cli/console.h"
#include "proto/wire/endpoint.h"

namespace silenced {
namespace {

Usage DescribeProgram(ClientOptions& daemon) {
  const auto take_endpoint = [&](const std::string& endpoint) {
    if (!IsRemote(endpoint)) SocketPath(endpoint);
    daemon.endpoint = endpoint;
  };
  const auto take_timeout = [&](const std::string& text) {
    daemon.timeout = std::chrono::seconds(ParseCount(text, 1'000'000));
  };
  return {"silence",
          "Feeds and queries silenced, the daemon that keeps a gene regulatory network current.",
          {{"--endpoint", "ENDPOINT",
            "ipc://PATH or tcp://HOST:PORT (default: SILENCE_ENDPOINT, or your private socket)",
            take_endpoint},
           {"--key", "FILE", "Your key for a tcp:// endpoint (default: SILENCE_KEY)",
            [&](const std::string& path) { daemon.key_file = path; }},
           {"--timeout", "SECONDS", "How long a silent or restarting daemon may take (default 10)",
            take_timeout}},
          R"(To begin, with 'silenced' running:
  silence create liver --regulators tfs.txt
  silence send liver counts.tsv --wait
  silence edges liver > edges.tsv

Each subcommand has its own --help. Exit status: 0 done, 1 failed or refused, 2 wrong usage.)"};
}

int RunProgram(std::span<char*> words) {
  ClientOptions daemon{.note = Note};
  std::vector<Usage> usages;
  const std::array commands{MakeCreate(),
                            MakeSend(),
                            MakeFeed(),
                            MakeRetract(),
                            MakeRelease(),
                            MakeRelabel(),
                            MakeConfigure(),
                            MakeExperiments(),
                            MakeExport(),
                            MakeEdges(),
                            MakeExplain(),
                            MakeWatch(),
                            MakeDashboard(),
                            MakeHistory(),
                            MakeDiff(),
                            MakeGroup("pin", "Keep networks for good, and export what made them"),
                            MakePinAdd(),
                            MakePinList(),
                            MakePinExport(),
                            MakePinRemove(),
                            MakeStatus(),
                            MakeList(),
                            MakeDelete(),
                            MakePurge(),
                            MakeBackup(),
                            MakeGroup("job", "Run slower methods on a project, in the background"),
                            MakeJobStart(),
                            MakeJobList(),
                            MakeJobFollow(),
                            MakeJobCancel(),
                            MakeKeygen(),
                            MakeInfer(),
                            MakeMerge(),
                            MakeMethods(),
                            MakeInspect(),
                            MakeMatrix(),
                            MakeSimulate(),
                            MakeEvaluate(),
                            MakeEnrich(),
                            MakeGroup("completion", "Complete commands with the Tab key"),
                            MakeCompletionBash(),
                            MakeCompletionZsh(),
                            MakeCompletionWords(DescribeProgram(daemon), usages)};
  usages.reserve(commands.size());
  for (const auto& command : commands) usages.push_back(command->Describe());

  daemon.keep_waiting = [] {
    Progress::Redraw();
    return true;
  };
  const ParsedCommandLine parsed = ParseCommandLine(DescribeProgram(daemon), usages, words);
  if (parsed.command != nullptr) commands[parsed.command - usages.data()]->Run(daemon);
  return parsed.exit_status;
}

}  // namespace
}  // namespace silenced

int main(int argc, char** argv) {
  try {
    return silenced::RunProgram({argv, argv + argc});
  } catch (const std::bad_alloc&) {
    silenced::Note("out of memory; use a regulator list, fewer genes or a smaller --top");
  } catch (const std::exception& error) {
    silenced::Note(error.what());
  }
  return 1;
}
