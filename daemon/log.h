// A light front to spdlog, whose headers are slow to compile.
#pragma once

#include <string>
#include <string_view>

namespace silenced {

// Logs to stderr from `level` on: "debug", "info", "warning", "error" or "off".
void StartLog(const std::string& level);

void LogDebug(std::string_view message);
void LogInfo(std::string_view message);
void LogWarning(std::string_view message);
void LogError(std::string_view message);

}  // namespace silenced
