// HTTP and WebSockets on the loopback address, all on one thread.
#pragma once

#include <cstdint>
#include <memory>

#include "clients/dashboard/http.h"

namespace silenced::dashboard {

class Server {
 public:
  // Listens at once; port 0 is any free one. Throws Error if it cannot.
  explicit Server(std::uint16_t port);
  ~Server();

  std::uint16_t port() const;

  // Serves until `keep_going`, asked ten times a second, returns false. The site must end its
  // threads before the server is destroyed.
  void Run(Site& site, const std::function<bool()>& keep_going);

 private:
  struct Listener;
  std::unique_ptr<Listener> listener_;
};

}  // namespace silenced::dashboard
