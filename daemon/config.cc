#include "daemon/config.h"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <cstdint>
#include <cstdlib>

#include "core/data/error.h"
#include "core/data/text.h"
#include "proto/wire/endpoint.h"
#include "proto/wire/host.h"

namespace silenced {
namespace {

std::string Text(const toml::node& value) {
  if (!value.is_string()) throw Error("must be text in quotes");
  return value.as_string()->get();
}

std::int64_t Whole(const toml::node& value, std::int64_t least, std::int64_t most) {
  const auto number = value.value_exact<std::int64_t>();
  if (!number || *number < least || *number > most) {
    throw Error(fmt::format("must be a whole number from {} to {}", least, most));
  }
  return *number;
}

void Set(std::string_view key, const toml::node& value, Config& config) {
  constexpr std::int64_t kBillion = 1'000'000'000;
  constexpr std::int64_t kHour = 3'600'000;
  if (key == "data") {
    config.data = Text(value);
  } else if (key == "listen") {
    if (!value.is_array()) return config.ListenOn(Text(value));
    for (const toml::node& endpoint : *value.as_array()) config.ListenOn(Text(endpoint));
  } else if (key == "key") {
    config.key = Text(value);
  } else if (key == "clients") {
    config.clients = Text(value);
  } else if (key == "log_level") {
    config.log_level = Text(value);
  } else if (key == "threads") {
    config.threads = static_cast<int>(Whole(value, 1, 1024));
  } else if (key == "memory_budget_mb") {
    config.memory_budget = Whole(value, 1, kBillion) * 1'000'000;
  } else if (key == "refresh_interval_ms") {
    config.refresh_interval = std::chrono::milliseconds(Whole(value, 0, kHour));
  } else if (key == "heartbeat_ms") {
    config.heartbeat = std::chrono::milliseconds(Whole(value, 10, kHour));
  } else if (key == "max_genes") {
    config.limits.genes = Whole(value, 2, 10'000'000);
  } else if (key == "max_request_bytes") {
    config.limits.request_bytes = Whole(value, 1024, kBillion);
  } else if (key == "max_published_edges") {
    config.limits.published_edges = Whole(value, 1, 20'000'000);
  } else if (key == "max_export_edges") {
    config.limits.export_edges = Whole(value, 1, 100 * kBillion);
  } else {
    throw Error("is not a setting; docs/daemon.md lists them");
  }
}

std::filesystem::path DefaultDataFolder() {
  if (const char* data = std::getenv("XDG_DATA_HOME"); data != nullptr && *data != '\0') {
    return std::filesystem::path(data) / "silenced";
  }
  if (const char* home = std::getenv("HOME"); home != nullptr && *home != '\0') {
    return std::filesystem::path(home) / ".local/share/silenced";
  }
  throw Error("HOME is not set, so there is no default data folder; name one with --data");
}

}  // namespace

void Config::ListenOn(const std::string& endpoint) {
  (IsRemote(endpoint) ? remote : listen) = endpoint;
}

Config ReadConfig(const std::filesystem::path& file) {
  toml::table table;
  try {
    table = toml::parse_file(file.string());
  } catch (const toml::parse_error& error) {
    const auto line = error.source().begin.line;
    throw Error(fmt::format("{}{}: {}", file.string(),
                            line > 0 ? fmt::format(", line {}", line) : "", error.description()));
  }
  Config config;
  for (const auto& [key, value] : table) {
    try {
      Set(key.str(), value, config);
    } catch (const Error& error) {
      throw Error(fmt::format("{}, line {}: {} {}", file.string(), key.source().begin.line,
                              Quoted(key.str()), error.what()));
    }
  }
  return config;
}

Config WithDefaults(Config config) {
  if (!config.remote.empty() && (config.key.empty() || config.clients.empty())) {
    throw Error(fmt::format(
        "listening on {} needs the daemon's key (--key) and a list of the clients' keys "
        "(--clients); see docs/remote.md",
        config.remote));
  }
  if (config.data.empty()) config.data = DefaultDataFolder();
  if (config.listen.empty()) config.listen = DefaultEndpoint();
  if (config.memory_budget == 0) config.memory_budget = DefaultMemoryBudget();
  return config;
}

}  // namespace silenced
