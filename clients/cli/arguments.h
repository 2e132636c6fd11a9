// Arguments that several subcommands share. Each writes to the variable that it is given.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "clients/cli/command_line.h"
#include "clients/formats/edge_writer.h"
#include "clients/formats/input.h"
#include "core/data/transform.h"

namespace silenced {

// Each throws for text that is not wholly such a number.
std::uint64_t ParseCount(const std::string& text, std::uint64_t most);  // 1 or more
double ParseNumber(const std::string& text);                            // finite
// The two sides of "NAME=VALUE".
std::pair<std::string, std::string> ParseAssignment(const std::string& text);

Argument Flag(std::string name, std::string help, bool& given);
Argument SeedOption(std::uint64_t& seed);
Argument ThreadsOption(int& threads);
Argument ProjectArgument(std::string& project);
Argument IdArguments(std::vector<std::string>& ids, bool required);
Argument FilesArgument(std::vector<std::filesystem::path>& files);
Argument GenesInOption(std::optional<Axis>& axis);
Argument WaitFlag(bool& wait);
Argument FormatOption(EdgeFormat& format);
// For a table that is no list of edges.
Argument TableFormatOption(EdgeFormat& format);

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

// What subscribers are sent.
struct PublishingArguments {
  std::optional<std::uint32_t> top;
  std::optional<double> tolerance;

  void Declare(Usage& usage);
  template <typename Message>
  void CopyTo(Message& message) const {
    if (top) message.set_top(*top);
    if (tolerance) message.set_tolerance(*tolerance);
  }
};

// The tables to read, and how.
struct InputArguments {
  InputOptions options;
  bool accept_panel = false;

  void Declare(Usage& usage);
};

}  // namespace silenced
