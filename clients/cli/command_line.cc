#include "clients/cli/command_line.h"

#include <fmt/core.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <sstream>

#include "clients/cli/console.h"
#include "core/data/error.h"
#include "core/data/text.h"

namespace silenced {
namespace {

constexpr int kWrongUsage = 2;

void Declare(CLI::App& app, const Argument& argument) {
  if (argument.name.starts_with("--") && argument.value.empty()) {
    app.add_flag_callback(
        argument.name, [&] { argument.take({}); }, argument.help);
    return;
  }
  const CLI::callback_t take = [&](const CLI::results_t& values) {
    try {
      for (const std::string& value : values) argument.take(value);
    } catch (const Error& error) {
      throw CLI::ValidationError(argument.name, error.what());
    }
    return true;
  };
  CLI::Option* option = app.add_option(argument.name, take, argument.help);
  option->type_name(argument.value)->required(argument.required);
  if (argument.many) option->expected(1, -1)->allow_extra_args(argument.value.empty());
}

}  // namespace

ParsedCommandLine ParseCommandLine(const Usage& program, std::span<const Usage> commands,
                                   std::span<char*> words) {
  CLI::App app(program.summary, program.name);
  app.get_formatter()->column_width(28);
  app.get_formatter()->label("REQUIRED", "");
  app.set_version_flag("--version", program.name + " " SILENCED_VERSION);
  app.require_subcommand(1);
  for (const Argument& argument : program.arguments) Declare(app, argument);
  ParsedCommandLine parsed;
  CLI::App* group = &app;
  for (const Usage& command : commands) {
    const std::size_t last_word = command.name.find(' ') + 1;
    CLI::App& subcommand = *(last_word > 0 ? group : &app)
                                ->add_subcommand(command.name.substr(last_word), command.summary);
    if (command.group) {
      group = subcommand.require_subcommand(1);
      subcommand.footer(command.details);
      continue;
    }
    subcommand.footer(command.details);
    subcommand.callback([&] {
      parsed.command = &command;
      try {
        if (command.check) command.check();
      } catch (const Error& error) {
        throw CLI::ValidationError(error.what());
      }
    });
    for (const Argument& argument : command.arguments) Declare(subcommand, argument);
    for (const Argument& argument : program.arguments) Declare(subcommand, argument);
  }
  app.footer(program.details);

  try {
    app.parse(static_cast<int>(words.size()), words.data());
  } catch (const CLI::Success& request) {
    std::ostringstream text;
    app.exit(request, text);
    Print(text.str());
    return {};
  } catch (const CLI::ParseError& error) {
    std::string mistake = error.what();
    std::string topic = program.name;
    for (const CLI::App* at = &app; !at->get_subcommands().empty();) {
      at = at->get_subcommands().front();
      topic += " " + at->get_name();
    }
    if (app.get_subcommands().empty() && app.remaining_size() > 0) {
      mistake = fmt::format("{} is not a subcommand", Quoted(app.remaining().front()));
    }
    Note(fmt::format("{}; see '{} --help'", mistake, topic));
    return {.exit_status = kWrongUsage};
  }
  return parsed;
}

}  // namespace silenced
