#pragma once

#include "clients/cli/command_line.h"
#include "core/simulation/simulation.h"

namespace silenced {

// Adds the options that say what to simulate. Each writes to `options`.
void DeclareSimulation(Usage& usage, SimulationOptions& options);

// Throws unless `text` is a number from `least` to `most`.
double ParseNumberWithin(const std::string& text, double least, double most);

}  // namespace silenced
