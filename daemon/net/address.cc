#include "daemon/net/address.h"

#include <fmt/core.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "core/data/error.h"
#include "proto/wire/endpoint.h"

namespace silenced {
namespace {

bool Listening(const std::filesystem::path& path) {
  const Descriptor probe(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0),
                         "a socket");
  sockaddr_un address{.sun_family = AF_UNIX};
  path.native().copy(address.sun_path, sizeof(address.sun_path) - 1);
  return connect(probe.get(), reinterpret_cast<const sockaddr*>(&address), sizeof(address)) == 0;
}

void CheckFree(const std::string& endpoint) {
  const std::filesystem::path path = SocketPath(endpoint);
  const std::filesystem::file_status status = std::filesystem::symlink_status(path);
  if (std::filesystem::exists(status) && (!std::filesystem::is_socket(status) || Listening(path))) {
    throw Error(ErrorCode::kConflict,
                fmt::format("{} is {}; choose another socket with --listen", path.string(),
                            is_socket(status) ? "in use by another program" : "not a socket"));
  }
}

}  // namespace

Address::Address(const std::string& endpoint)
    : path_(std::filesystem::absolute(SocketPath(endpoint))),
      lock_(LockFile(path_.string() + ".lock",
                     fmt::format("another daemon is listening on {}; stop it, or choose another "
                                 "socket with --listen",
                                 endpoint))) {
  CheckFree(requests());
  CheckFree(events());
}

Address::~Address() {
  unlink(SocketPath(requests()).c_str());
  unlink(SocketPath(events()).c_str());
}

}  // namespace silenced
