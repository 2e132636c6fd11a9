#include "clients/cli/simulate_outputs.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <cstring>
#include <fstream>
#include <thread>

#include "clients/cli/console.h"
#include "clients/cli/project_state.h"
#include "clients/cli/send_report.h"
#include "clients/formats/experiment_writer.h"
#include "clients/formats/square_table.h"
#include "core/data/error.h"
#include "core/data/fingerprint.h"
#include "core/data/memory_budget.h"
#include "core/data/parallel.h"
#include "core/data/text.h"
#include "proto/wire/host.h"

namespace silenced {
namespace {

constexpr const char* kSimulatedTable = "experiments.tsv";
constexpr const char* kSimulatedSheet = "samples.tsv";
constexpr const char* kSimulatedNetwork = "network.tsv";
constexpr const char* kSimulatedRegulators = "regulators.txt";
constexpr const char* kSimulatedResponse = "response.tsv";
constexpr std::array kSimulatedFiles = {kSimulatedTable, kSimulatedSheet, kSimulatedNetwork,
                                        kSimulatedRegulators, kSimulatedResponse};

// How many experiments are held at once: enough for all threads, and few enough to show progress.
constexpr std::size_t kSimulatedAtOnce = 16 * Ensemble::kLanes;

// For a file that is too large to build in memory.
TextSink SinkInto(std::ofstream& file, const std::filesystem::path& path) {
  file.open(path);
  return [&file, path](std::string_view text) {
    if (file << text << std::flush) return;
    throw Error(fmt::format("cannot write {}: {}", path.string(), std::strerror(errno)));
  };
}

void PrepareSimulationFolder(const std::filesystem::path& folder, std::size_t values) {
  std::error_code failure;
  std::filesystem::create_directories(folder, failure);
  if (failure) {
    throw Error(fmt::format("cannot make the folder {}: {}", folder.string(), failure.message()));
  }
  for (const char* name : kSimulatedFiles) {
    if (!std::filesystem::exists(folder / name)) continue;
    throw Error(ErrorCode::kConflict, fmt::format("{} exists; remove it, or name another folder",
                                                  (folder / name).string()));
  }
  constexpr std::size_t kBytesForValue = 20;
  const std::size_t free = std::filesystem::space(folder).available;
  if (values * kBytesForValue <= free) return;
  throw Error(ErrorCode::kTooLarge,
              fmt::format("the tables need about {}, but {} has {} free; ask for fewer nodes or "
                          "experiments",
                          Bytes(values * kBytesForValue), folder.string(), Bytes(free)));
}

void WriteSimulatedTruth(const Simulation& simulation, const std::filesystem::path& folder) {
  const std::vector<std::string>& genes = simulation.genes();
  std::string network = "regulator\ttarget\n";
  for (const Edge& link : simulation.links()) {
    network += fmt::format("{}\t{}\n", genes[link.regulator], genes[link.target]);
  }
  WriteFile(folder / kSimulatedNetwork, network);
  WriteFile(folder / kSimulatedRegulators,
            fmt::format("{}\n", fmt::join(simulation.Regulators(), "\n")));
}

void WriteSimulatedExperiments(const Simulation& simulation, std::size_t total,
                               const std::filesystem::path& folder) {
  const std::size_t genes = simulation.genes().size();
  std::ofstream file;
  const TextSink table = SinkInto(file, folder / kSimulatedTable);
  table(TableHeader(simulation.genes()));
  std::vector<SheetRow> sheet;
  Progress progress("simulating");
  while (sheet.size() < total) {
    const std::vector<Experiment> part =
        simulation.Experiments(sheet.size(), std::min(kSimulatedAtOnce, total - sheet.size()));
    std::vector<std::string> lines(part.size());
    ParallelFor(part.size(), part.size() * genes * 32, [&](std::size_t i) {
      lines[i] = TableRow(part[i].id, part[i].values.view(), genes, genes);
    });
    for (const std::string& line : lines) table(line);
    for (const Experiment& one : part) sheet.push_back({one.id, one.labels});
    progress.Update(static_cast<double>(sheet.size()) / static_cast<double>(total));
  }
  WriteFile(folder / kSimulatedSheet, SheetText(sheet));
}

void WriteSimulatedResponse(const Simulation& simulation, const std::filesystem::path& folder) {
  Progress progress("perturbing each node");
  const std::vector<double> g = simulation.Response([&](double done) { progress.Update(done); });
  std::ofstream file;
  WriteSquareTable(simulation.genes(), g, SinkInto(file, folder / kSimulatedResponse));
}

void CreateForSimulation(const Simulation& simulation, Client& client, const std::string& project) {
  try {
    client.Status(project);
    return;
  } catch (const Error& error) {
    if (error.code != ErrorCode::kNotFound) throw;
  }
  v1::Settings settings;
  settings.set_transform(v1::TRANSFORM_NONE);
  const std::vector<std::string> regulators = simulation.Regulators();
  client.Create(project, settings, regulators);
  Note(fmt::format("created {}, with {}", project, Count(regulators.size(), "regulator")));
}

// Releases the first experiment at once, and the others on a schedule that does not drift.
class SimulationPace {
 public:
  explicit SimulationPace(std::optional<double> rate) : rate_(rate) {}

  // How many of the `ready` experiments that follow the `sent` ones are due. If none is, it sleeps,
  // but so briefly that a signal is noticed.
  std::size_t Due(std::size_t sent, std::size_t ready) {
    if (!rate_) return ready;
    const auto now = std::chrono::steady_clock::now();
    if (sent == 0) start_ = now;
    const double ahead =
        std::chrono::duration<double>(now - start_).count() * *rate_ - static_cast<double>(sent);
    if (ahead >= 0) return std::min(ready, static_cast<std::size_t>(ahead) + 1);
    std::this_thread::sleep_for(std::chrono::duration<double>(std::min(-ahead / *rate_, 0.05)));
    return 0;
  }

 private:
  std::optional<double> rate_;
  std::chrono::steady_clock::time_point start_;
};

}  // namespace

void WriteSimulation(const Simulation& simulation, std::size_t experiments, bool response,
                     const std::filesystem::path& folder) {
  const std::size_t genes = simulation.genes().size();
  const std::size_t terms = response ? genes * genes : 0;
  MemoryBudget budget(DefaultMemoryBudget());
  Reservation memory(budget);
  memory.Resize(terms * sizeof(double), "the response matrix", "ask for fewer nodes");
  PrepareSimulationFolder(folder, experiments * genes + terms);

  try {
    WriteSimulatedTruth(simulation, folder);
    if (experiments > 0) WriteSimulatedExperiments(simulation, experiments, folder);
    if (response) WriteSimulatedResponse(simulation, folder);
  } catch (...) {
    // Part of a table would pass for a whole one, and block the next attempt.
    std::error_code ignored;
    for (const char* name : kSimulatedFiles) std::filesystem::remove(folder / name, ignored);
    throw;
  }
  Note(fmt::format("wrote {}{} on {} among {} to {}", Count(experiments, "experiment"),
                   response ? " and G" : "", Count(simulation.links().size(), "link"),
                   Count(genes, "gene"), folder.string()));
}

void StreamSimulation(const Simulation& simulation, std::size_t experiments,
                      std::optional<double> rate, Client& client, const std::string& project) {
  CreateForSimulation(simulation, client, project);
  const SendOptions options{.sender = "simulate", .panel_hash = HashNames(simulation.genes())};
  SendReport report(project);
  const auto record = [&](std::span<const Experiment> part, const v1::Acknowledgement& answer) {
    report.Add(part, false, answer);
  };
  StopOnSignals();
  Progress progress("streaming");
  SimulationPace pace(rate);
  std::vector<Experiment> part;
  std::span<const Experiment> ready;
  for (std::size_t sent = 0; sent < experiments && !StopRequested();) {
    if (ready.empty()) {
      part = simulation.Experiments(sent, std::min(kSimulatedAtOnce, experiments - sent));
      ready = part;
    }
    const std::size_t due = pace.Due(sent, ready.size());
    if (due > 0) client.Send(project, simulation.genes(), ready.first(due), options, record);
    ready = ready.subspan(due);
    sent += due;
    progress.Update(static_cast<double>(sent) / static_cast<double>(experiments));
  }
  report.Summarise();
  FinishChange(client, project, report.last(), true);
}

}  // namespace silenced
