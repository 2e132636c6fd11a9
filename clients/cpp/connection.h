// The sockets beneath Client and Subscribe. Internal to the library.
#pragma once

#include <chrono>
#include <optional>
#include <span>
#include <string>
#include <zmq.hpp>

#include "clients/cpp/client_options.h"
#include "proto/wire/key_file.h"
#include "silenced/v1/silenced.pb.h"

namespace silenced {

// Carries one request at a time, and repeats it until it is answered or the time is up.
class Connection {
 public:
  using Clock = std::chrono::steady_clock;

  explicit Connection(ClientOptions options);

  // Gives `request` its version and a new ID, and returns the reply. Throws the daemon's refusal,
  // or kUnavailable for want of an answer.
  v1::Reply Exchange(v1::Request& request);

  // The next event on `events`, or nothing if there is none for `patience`.
  std::optional<v1::Event> NextEvent(zmq::socket_t& events, Clock::duration patience) const;
  // `endpoint` is as in Hello.
  zmq::socket_t Subscribe(const std::string& endpoint, const std::string& project);

  // Waits a moment, as before another attempt.
  void Pause() const;

 private:
  zmq::socket_t MakeSocket(zmq::socket_type type);
  void Reconnect();
  // Returns when one of `items` is ready, at a signal, or after a short while.
  void Poll(std::span<zmq::pollitem_t> items) const;
  void Send(zmq::message_t frame);
  // The reply to the request `id`, or nothing if the connection broke or was not made.
  std::optional<v1::Reply> AwaitReply(const std::string& id);

  ClientOptions options_;
  // Only for a tcp:// endpoint.
  std::optional<KeyFile> keys_;
  zmq::context_t context_;
  zmq::socket_t requests_;
  // Reports when `requests_` gains and loses its peer.
  zmq::socket_t monitor_;
  bool connected_ = false;
  bool ever_connected_ = false;
  // The start of the present outage; a reply of any kind ends it.
  std::optional<Clock::time_point> lost_at_;
};

}  // namespace silenced
