#pragma once

#include <chrono>
#include <cstddef>
#include <filesystem>
#include <string>

#include "core/data/limits.h"

namespace silenced {

// Empty or zero stands for the default.
struct Config {
  std::filesystem::path data;
  std::string listen;
  // A further endpoint, on TCP, with the daemon's key file and the allow-list of clients.
  std::string remote;
  std::filesystem::path key;
  std::filesystem::path clients;
  int threads = 0;
  std::size_t memory_budget = 0;
  // The least time between two refreshes of a project for which nobody is waiting.
  std::chrono::milliseconds refresh_interval{100};
  std::chrono::milliseconds heartbeat{1000};
  Limits limits;
  std::string log_level = "info";

  // Sets `listen` or `remote`.
  void ListenOn(const std::string& endpoint);
};

// Reads a TOML file. An unknown key is an error.
Config ReadConfig(const std::filesystem::path& file);

Config WithDefaults(Config config);

}  // namespace silenced
