// How a subcommand states its arguments. The parser behind it is costly to compile, so only
// command_line.cc includes it.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

namespace silenced {

struct Argument {
  // "--top" for an option, "PROJECT" for a positional argument.
  std::string name;
  // What the help calls an option's value. An option without one is a flag.
  std::string value;
  std::string help;
  // Receives each value, or for a flag an empty string. An Error from it is wrong usage.
  std::function<void(const std::string&)> take;
  bool required = false;
  // Whether a positional argument takes several values, or an option may be repeated.
  bool many = false;
};

struct Usage {
  std::string name;
  std::string summary;
  std::vector<Argument> arguments;
  // Ends the help: what else to know, and examples.
  std::string details;
  // Runs after all arguments are taken. An Error from it is wrong usage.
  std::function<void()> check;
  // A group does nothing itself. Its commands follow it, with names such as "job start".
  bool group = false;
};

struct ParsedCommandLine {
  // Null if there is nothing to run: help, the version or a mistake was printed.
  const Usage* command = nullptr;
  int exit_status = 0;
};

// The program's own arguments are accepted before and after the subcommand.
ParsedCommandLine ParseCommandLine(const Usage& program, std::span<const Usage> commands,
                                   std::span<char*> words);

}  // namespace silenced
