#include <sys/stat.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <csignal>
#include <cstdio>
#include <exception>
#include <string>
#include <vector>

#include "daemon/daemon.h"
#include "daemon/log.h"
#include "daemon/store/offline.h"

int main(int argc, char** argv) try {
  CLI::App app(
      "Keeps gene regulatory networks current as experiments arrive.\n"
      "It runs in the foreground until SIGTERM or Ctrl-C; `silence` talks to it.",
      "silenced");
  std::string data;
  std::vector<std::string> listen;
  std::string key;
  std::string clients;
  std::string file;
  app.add_option("--data", data, "Where experiments are stored (default: ~/.local/share/silenced)")
      ->type_name("DIR");
  app.add_option("--listen", listen,
                 "The socket, as ipc://PATH (default: SILENCE_ENDPOINT, or a private one); "
                 "also, with keys, tcp://ADDRESS:PORT")
      ->type_name("ENDPOINT")
      ->allow_extra_args(false);
  app.add_option("--key", key, "For TCP: the daemon's file from `silence keygen`")
      ->type_name("FILE");
  app.add_option("--clients", clients, "For TCP: the clients' keys and roles")->type_name("FILE");
  app.add_option("--config", file, "A TOML file of further settings")->type_name("FILE");
  app.set_version_flag("--version", "silenced " SILENCED_VERSION);
  app.fallthrough()->require_subcommand(0, 1);
  std::string folder;
  const CLI::App* verify =
      app.add_subcommand("verify", "Check every byte of the data folder of a stopped daemon");
  CLI::App* restore = app.add_subcommand("restore", "Make a new data folder (--data) of a backup");
  restore->add_option("BACKUP", folder, "What `silence backup` wrote")->required();
  CLI::App* salvage = app.add_subcommand(
      "salvage", "Copy what is left in a damaged data folder (--data), and name what is not");
  salvage->add_option("FOLDER", folder, "The new data folder")->required();
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }

  silenced::Config config = file.empty() ? silenced::Config() : silenced::ReadConfig(file);
  if (!data.empty()) config.data = data;
  for (const std::string& endpoint : listen) config.ListenOn(endpoint);
  if (!key.empty()) config.key = key;
  if (!clients.empty()) config.clients = clients;
  config = silenced::WithDefaults(config);
  // A limit on the size of files is then an error, as a full disk is.
  std::signal(SIGXFSZ, SIG_IGN);
  if (app.get_subcommands().empty()) {
    silenced::RunDaemon(config);
    return 0;
  }
  umask(S_IRWXG | S_IRWXO);
  silenced::StartLog("off");
  if (verify->parsed()) return silenced::RunVerify(config.data);
  if (restore->parsed()) return silenced::RunRestore(folder, config.data);
  return silenced::RunSalvage(config.data, folder);
} catch (const std::exception& error) {
  std::fprintf(stderr, "silenced: %s\n", error.what());
  return 1;
}
