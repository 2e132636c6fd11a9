#include "daemon/log.h"

#include <google/protobuf/stubs/logging.h>
#include <spdlog/sinks/stdout_color_sinks.h>
#include <spdlog/spdlog.h>

#include "core/data/error.h"
#include "core/data/text.h"

namespace silenced {

void StartLog(const std::string& level) {
  const auto parsed = spdlog::level::from_str(level);
  if (parsed == spdlog::level::off && level != "off") {
    throw Error("log_level " + Quoted(level) + " is unknown; use debug, info, warning or error");
  }
  spdlog::set_default_logger(spdlog::stderr_color_mt("silenced"));
  spdlog::set_pattern("%Y-%m-%d %H:%M:%S.%e %^%l%$ %v");
  spdlog::set_level(parsed);
  // Else protobuf writes a line for each request that is not UTF-8, and a client can fill the log.
  static const google::protobuf::LogSilencer silencer;
}

void LogDebug(std::string_view message) { spdlog::debug(message); }
void LogInfo(std::string_view message) { spdlog::info(message); }
void LogWarning(std::string_view message) { spdlog::warn(message); }
void LogError(std::string_view message) { spdlog::error(message); }

}  // namespace silenced
