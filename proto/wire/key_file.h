// CURVE keys, for tcp:// endpoints. Files and messages show a key as 64 hexadecimal digits.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace silenced {

// Each key is 32 bytes.
struct KeyFile {
  std::string public_key;
  std::string secret_key;
  // In a client's file: the daemon's public key.
  std::string server_key;
};

std::string KeyText(std::string_view key);
std::optional<std::string> ParseKey(std::string_view text);

KeyFile GenerateKeys();

// Makes a new file that only its owner can read.
void WriteKeyFile(const std::filesystem::path& path, const KeyFile& keys);
// Refuses one that others could read.
KeyFile ReadKeyFile(const std::filesystem::path& path);

}  // namespace silenced
