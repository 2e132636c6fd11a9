#include "proto/wire/key_file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>
#include <zmq.h>

#include <array>
#include <cerrno>
#include <charconv>
#include <cstring>
#include <fstream>

#include "core/data/error.h"

namespace silenced {
namespace {

constexpr std::size_t kKeyBytes = 32;

std::string FromZ85(const char* text) {
  std::string key(kKeyBytes, '\0');
  zmq_z85_decode(reinterpret_cast<std::uint8_t*>(key.data()), text);
  return key;
}

}  // namespace

std::string KeyText(std::string_view key) {
  const auto* bytes = reinterpret_cast<const unsigned char*>(key.data());
  return fmt::format("{:02x}", fmt::join(bytes, bytes + key.size(), ""));
}

std::optional<std::string> ParseKey(std::string_view text) {
  if (text.size() != 2 * kKeyBytes) return std::nullopt;
  std::string key;
  for (const char* at = text.data(); key.size() < kKeyBytes; at += 2) {
    unsigned char byte = 0;
    if (std::from_chars(at, at + 2, byte, 16).ptr != at + 2) return std::nullopt;
    key += static_cast<char>(byte);
  }
  return key;
}

KeyFile GenerateKeys() {
  std::array<char, 41> shared{};
  std::array<char, 41> secret{};
  if (zmq_curve_keypair(shared.data(), secret.data()) != 0) {
    throw Error(fmt::format("cannot make a key: {}", zmq_strerror(errno)));
  }
  return {FromZ85(shared.data()), FromZ85(secret.data())};
}

void WriteKeyFile(const std::filesystem::path& path, const KeyFile& keys) {
  std::string text =
      fmt::format("public {}\nsecret {}\n", KeyText(keys.public_key), KeyText(keys.secret_key));
  if (!keys.server_key.empty()) text += fmt::format("server {}\n", KeyText(keys.server_key));
  const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (file < 0 || write(file, text.data(), text.size()) != std::ssize(text) || fsync(file) != 0 ||
      close(file) != 0) {
    throw Error(fmt::format("cannot make {}: {}", path.string(), std::strerror(errno)));
  }
}

KeyFile ReadKeyFile(const std::filesystem::path& path) {
  std::ifstream file(path);
  if (!file) throw Error(fmt::format("cannot read {}: {}", path.string(), std::strerror(errno)));
  KeyFile keys;
  for (std::string name, text; file >> name >> text;) {
    const std::string key = ParseKey(text).value_or("");
    if (name == "public") keys.public_key = key;
    if (name == "secret") keys.secret_key = key;
    if (name == "server") keys.server_key = key;
  }
  if (keys.public_key.empty() || keys.secret_key.empty()) {
    throw Error(fmt::format("{} is not a key file; make one with 'silence keygen'", path.string()));
  }
  using std::filesystem::perms;
  if ((status(path).permissions() & (perms::group_all | perms::others_all)) != perms::none) {
    throw Error(fmt::format("{} is open to other users; close it with 'chmod 600'", path.string()));
  }
  return keys;
}

}  // namespace silenced
