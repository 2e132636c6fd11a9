#include <algorithm>

#include "clients/cli/arguments.h"
#include "clients/cli/command.h"
#include "clients/cli/console.h"
#include "clients/cli/simulate_arguments.h"
#include "clients/cli/simulate_outputs.h"
#include "core/data/error.h"
#include "core/data/text.h"
#include "core/matrix/threads.h"

namespace silenced {
namespace {

class SimulateCommand : public Command {
 public:
  Usage Describe() override {
    const auto take_project = [this](const std::string& name) {
      CheckName(name, "project name");
      project_ = name;
    };
    const auto take_experiments = [this](const std::string& text) {
      experiments_ = text == "0" ? 0 : ParseCount(text, kMostExperiments);
    };
    Usage usage{
        "simulate",
        "Make experiments from a known network",
        {{"FOLDER", "", "Where to write the experiments and the true network",
          [this](const std::string& path) { folder_ = path; }},
         {"--project", "NAME", "Stream into this project, which is created if need be",
          take_project},
         {"--rate", "R", "Experiments a second (default: as fast as possible)",
          [this](const std::string& text) { rate_ = ParseNumberWithin(text, 0.001, 1e6); }},
         {"--experiments", "N", "How many (default 500, or enough to perturb each regulator)",
          take_experiments},
         Flag("--response", "Also write the global response G, for 'silence matrix'", response_)},
        R"(The folder gets experiments.tsv, samples.tsv (their labels), regulators.txt,
network.tsv (the truth) and, with --response, response.tsv. The same options give
the same numbers on any machine.

Examples:
  silence simulate sim
  silence infer sim/experiments.tsv --samples sim/samples.tsv \
      --regulators sim/regulators.txt > edges.tsv
  silence evaluate edges.tsv --gold sim/network.tsv

  silence simulate --project demo --rate 5 --perturb none)",
        [this] { Check(); }};
    DeclareSimulation(usage, options_);
    usage.arguments.push_back(ThreadsOption(threads_));
    return usage;
  }

  void Run(const ClientOptions& daemon) override {
    SetThreads(threads_);
    std::optional<Client> client;
    // Fails before any file is written.
    if (project_) client.emplace(daemon).Hello();
    const Simulation simulation(options_);
    if (options_.kinetics == Kinetics::kActivation && !options_.influx && simulation.influx() > 0) {
      Note("added an influx of 1, without which nodes could die out; --influx sets another");
    }
    const std::size_t round = options_.perturbation != nullptr ? simulation.round() : 0;
    const std::size_t experiments = experiments_.value_or(std::max(kUsualExperiments, round));
    if (folder_) WriteSimulation(simulation, experiments, response_, *folder_);
    if (project_ && client) StreamSimulation(simulation, experiments, rate_, *client, *project_);
  }

 private:
  static constexpr std::size_t kUsualExperiments = 500;
  static constexpr std::size_t kMostExperiments = 10'000'000;

  void Check() const {
    if (!folder_ && !project_) throw Error("name a folder, a --project or both");
    if (rate_ && !project_) throw Error("--rate needs --project");
    if (response_ && !folder_) throw Error("--response needs a folder");
    if (response_ && options_.perturbation == nullptr) {
      throw Error("--response needs a perturbation");
    }
    if (options_.response_noise > 0 && !response_) throw Error("--response-noise needs --response");
    options_.Check();
  }

  SimulationOptions options_;
  std::optional<std::filesystem::path> folder_;
  std::optional<std::string> project_;
  std::optional<double> rate_;
  std::optional<std::size_t> experiments_;
  bool response_ = false;
  int threads_ = 0;
};

}  // namespace

std::unique_ptr<Command> MakeSimulate() { return std::make_unique<SimulateCommand>(); }

}  // namespace silenced
