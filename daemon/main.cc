#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <cstdio>
#include <exception>
#include <string>

#include "daemon/daemon.h"

int main(int argc, char** argv) try {
  CLI::App app(
      "Keeps gene regulatory networks current as experiments arrive.\n"
      "It runs in the foreground until SIGTERM or Ctrl-C; `silence` talks to it.",
      "silenced");
  std::string data;
  std::string listen;
  std::string file;
  app.add_option("--data", data, "Where experiments are stored (default: ~/.local/share/silenced)")
      ->type_name("DIR");
  app.add_option("--listen", listen,
                 "The socket, as ipc://PATH (default: SILENCE_ENDPOINT, or a private one)")
      ->type_name("ENDPOINT");
  app.add_option("--config", file, "A TOML file of further settings")->type_name("FILE");
  app.set_version_flag("--version", "silenced " SILENCED_VERSION);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }

  silenced::Config config = file.empty() ? silenced::Config() : silenced::ReadConfig(file);
  if (!data.empty()) config.data = data;
  if (!listen.empty()) config.listen = listen;
  silenced::RunDaemon(silenced::WithDefaults(config));
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "silenced: %s\n", error.what());
  return 1;
}
