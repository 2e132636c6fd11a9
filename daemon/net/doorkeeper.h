#pragma once

#include <zmq.hpp>

#include "daemon/net/allow_list.h"
#include "proto/wire/key_file.h"

namespace silenced {

// Answers ZeroMQ's question whether a key may connect (ZAP, its RFC 27). Without one, CURVE admits
// anybody who knows the server's public key. For one thread.
class Doorkeeper {
 public:
  Doorkeeper(zmq::context_t& context, AllowList clients);

  // Before the socket is bound. Its messages then carry their sender's key as "User-Id".
  void Guard(zmq::socket_t& socket, const KeyFile& keys) const;

  // To poll.
  void* handle() { return questions_.handle(); }
  void AnswerWaiting();

  AllowList& clients() { return clients_; }

 private:
  AllowList clients_;
  zmq::socket_t questions_;
};

}  // namespace silenced
