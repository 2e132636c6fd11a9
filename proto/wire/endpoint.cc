#include "proto/wire/endpoint.h"

#include <fmt/core.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <charconv>
#include <cstdint>
#include <cstdlib>
#include <string_view>

#include "core/data/error.h"
#include "core/data/text.h"

namespace silenced {

std::string DefaultEndpoint() {
  if (const char* named = std::getenv("SILENCE_ENDPOINT"); named != nullptr && *named != '\0') {
    return named;
  }
  // Not XDG_RUNTIME_DIR: cron jobs lack it, and it vanishes at logout while the daemon runs on.
  const std::string folder = fmt::format("/tmp/silenced-{}", geteuid());
  mkdir(folder.c_str(), S_IRWXU);
  struct stat status {};
  if (lstat(folder.c_str(), &status) != 0 || !S_ISDIR(status.st_mode) ||
      status.st_uid != geteuid() || (status.st_mode & (S_IRWXG | S_IRWXO)) != 0) {
    throw Error(fmt::format(
        "{} is not a folder private to you; remove it, or set SILENCE_ENDPOINT to ipc://PATH",
        folder));
  }
  return fmt::format("ipc://{}/socket", folder);
}

bool IsRemote(const std::string& endpoint) {
  constexpr std::string_view kScheme = "tcp://";
  if (!endpoint.starts_with(kScheme)) return false;
  const std::size_t colon = endpoint.rfind(':');
  const char* end = endpoint.data() + endpoint.size();
  std::uint16_t port = 0;
  if (colon <= kScheme.size() || std::from_chars(&endpoint[colon + 1], end, port).ptr != end ||
      port == 0) {
    throw Error(
        fmt::format("the endpoint {} is not of the form tcp://HOST:PORT", Quoted(endpoint)));
  }
  return true;
}

std::filesystem::path SocketPath(const std::string& endpoint) {
  constexpr std::string_view kScheme = "ipc://";
  // Abstract (@) and wildcard (*) sockets have no file whose permissions keep others out.
  if (!endpoint.starts_with(kScheme) || endpoint.size() == kScheme.size() ||
      endpoint[kScheme.size()] == '@' || endpoint[kScheme.size()] == '*') {
    throw Error(
        fmt::format("the endpoint {} is not a socket file; write it as ipc://PATH, or "
                    "tcp://HOST:PORT for another machine",
                    Quoted(endpoint)));
  }
  const std::string path = endpoint.substr(kScheme.size());
  if (path.size() >= sizeof(sockaddr_un::sun_path)) {
    throw Error(fmt::format("the socket path {} is over {} bytes long; choose a shorter one", path,
                            sizeof(sockaddr_un::sun_path) - 1));
  }
  return path;
}

}  // namespace silenced
