#pragma once

#include <filesystem>
#include <string>

namespace silenced {

// SILENCE_ENDPOINT if it is set; otherwise a socket in a folder that only this user can enter.
// The folder is made if need be, and refused if another user could have put a socket there.
std::string DefaultEndpoint();

// Whether it is tcp://HOST:PORT. Throws for one that only starts so.
bool IsRemote(const std::string& endpoint);

// The file behind an ipc:// endpoint. Throws for any other transport, and for a path too long for
// a socket.
std::filesystem::path SocketPath(const std::string& endpoint);

}  // namespace silenced
