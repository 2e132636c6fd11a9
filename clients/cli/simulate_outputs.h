// Where simulated experiments go: into a folder, or into a project.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>

#include "clients/cpp/client.h"
#include "core/simulation/simulation.h"

namespace silenced {

// Creates the folder and writes the truth, the first `experiments` with their sample sheet, and on
// request G. Refuses a folder that holds any of these files, and output that memory or disk cannot
// take. A failure leaves none of the files.
void WriteSimulation(const Simulation& simulation, std::size_t experiments, bool response,
                     const std::filesystem::path& folder);

// Sends the first `experiments`, `rate` a second or else at once, until done or stopped by a
// signal. Creates the project if there is none. Returns once the network reflects what was sent.
void StreamSimulation(const Simulation& simulation, std::size_t experiments,
                      std::optional<double> rate, Client& client, const std::string& project);

}  // namespace silenced
