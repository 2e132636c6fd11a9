#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "daemon/net/address.h"

namespace silenced {

// The frames that lead a reply back to its sender.
using Envelope = std::vector<std::string>;

// The ROUTER socket for requests and the XPUB socket for events. For one thread. Sending never
// blocks: what a peer is too slow to take is dropped.
class Sockets {
 public:
  struct Handlers {
    std::function<void(Envelope, std::string_view body)> request;
    std::function<void(std::string_view topic)> subscription;
  };

  Sockets(const Address& address, std::size_t max_request_bytes);
  ~Sockets();

  // Waits for messages, for one of the descriptors or until the deadline, and handles some of the
  // messages. Returns for each descriptor whether it is readable.
  std::vector<bool> Poll(const std::vector<int>& descriptors,
                         std::chrono::steady_clock::time_point deadline, const Handlers& handlers);

  // Those who subscribe to exactly this topic.
  std::size_t Subscribers(const std::string& topic) const;

  void Reply(const Envelope& envelope, std::string_view body);
  void Publish(std::string_view topic, std::string_view body);

 private:
  struct Zmq;
  std::unique_ptr<Zmq> zmq_;
};

}  // namespace silenced
