// Arguments that several subcommands share. Each writes to the variable that it is given.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "clients/cli/command_line.h"
#include "clients/formats/input.h"
#include "core/data/transform.h"

namespace silenced {

// Each throws for text that is not wholly such a number.
std::uint64_t ParseCount(const std::string& text, std::uint64_t most);  // 1 or more
double ParseNumber(const std::string& text);                            // finite

Argument Flag(std::string name, std::string help, bool& given);
Argument ProjectArgument(std::string& project);
Argument WaitFlag(bool& wait);

inline constexpr std::uint64_t kDefaultTop = 1000;

// "all" leaves `top` empty.
Argument TopOption(std::optional<std::uint64_t>& top);

// What decides a network besides its experiments.
struct NetworkArguments {
  std::optional<std::filesystem::path> regulator_file;
  Transform transform;
  bool quarantine = true;

  void Declare(Usage& usage);
  // Empty without a file: every gene is a regulator.
  std::vector<std::string> ReadRegulators() const;
};

// The tables to read, and how.
struct InputArguments {
  InputOptions options;
  bool accept_panel = false;

  void Declare(Usage& usage);
};

}  // namespace silenced
