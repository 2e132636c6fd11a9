#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "daemon/net/address.h"
#include "daemon/net/allow_list.h"
#include "proto/wire/key_file.h"

namespace silenced {

// What leads a reply back to its sender.
struct Envelope {
  // The connection's routing ID, and whether it is a REQ socket's.
  std::string peer;
  bool delimited = false;
  // Over TCP: the sender's public key, as text.
  std::string key;

  // Who shares one allowance.
  const std::string& client() const { return key.empty() ? peer : key; }
};

// The ROUTER socket for requests, the XPUB socket for events, and perhaps a second ROUTER for TCP.
// For one thread. Sending never blocks: what a peer is too slow to take is dropped.
class Sockets {
 public:
  struct Handlers {
    std::function<void(Envelope, std::string_view body)> request;
    std::function<void(std::string_view topic)> subscription;
  };

  Sockets(const Address& address, std::size_t max_request_bytes);
  ~Sockets();

  // Also takes the listed keys' connections at a tcp:// endpoint.
  void ListenRemotely(const std::string& endpoint, const KeyFile& keys, AllowList clients);
  // What the sender of a request over TCP may do now. Throws kDenied if its key has been revoked.
  const Grant& GrantOf(const Envelope& envelope);

  // Waits for messages, for one of the descriptors or until the deadline, and handles some of the
  // messages. Returns for each descriptor whether it is readable.
  std::vector<bool> Poll(const std::vector<int>& descriptors,
                         std::chrono::steady_clock::time_point deadline, const Handlers& handlers);

  // Whether the client has left so much unread that it should get no more for now.
  bool Backlogged(const Envelope& envelope) const;
  void Reply(const Envelope& envelope, std::string body);

  // Sends the project's events to this connection too, as long as its key may read them.
  void Subscribe(const Envelope& envelope, const std::string& project);
  void Unsubscribe(const std::string& project);
  std::size_t Subscribers(const std::string& project) const;
  // Whether stalled subscribers leave room for an event of this size.
  bool HasRoomForEvent(std::size_t bytes) const;
  void Publish(const std::string& project, std::string body);

 private:
  struct Zmq;
  std::unique_ptr<Zmq> zmq_;
};

}  // namespace silenced
