#include "daemon/net/doorkeeper.h"

#include <fmt/core.h>

#include <array>
#include <utility>
#include <vector>
#include <zmq_addon.hpp>

#include "daemon/log.h"

namespace silenced {

Doorkeeper::Doorkeeper(zmq::context_t& context, AllowList clients)
    : clients_(std::move(clients)), questions_(context, zmq::socket_type::rep) {
  questions_.set(zmq::sockopt::linger, 0);
  questions_.bind("inproc://zeromq.zap.01");
}

void Doorkeeper::Guard(zmq::socket_t& socket, const KeyFile& keys) const {
  // ZMQ_ZAP_ENFORCE_DOMAIN, which only the draft API names: nobody enters once this object is gone.
  constexpr int kEnforceDomain = 93;
  socket.set(zmq::sockopt::integral_option<kEnforceDomain, int>(), 1);
  socket.set(zmq::sockopt::zap_domain, "silenced");
  socket.set(zmq::sockopt::curve_server, true);
  socket.set(zmq::sockopt::curve_secretkey, keys.secret_key);
  socket.set(zmq::sockopt::handshake_ivl, 5000);
  // ZeroMQ's own heartbeats lose messages when a queue is full.
  socket.set(zmq::sockopt::tcp_keepalive, 1);
  socket.set(zmq::sockopt::tcp_keepalive_idle, 60);
}

void Doorkeeper::AnswerWaiting() {
  enum Frame { kVersion, kRequest, kDomain, kAddress, kRoutingId, kMechanism, kKey, kFrames };
  constexpr int kMostQuestions = 64;
  for (int i = 0; i < kMostQuestions; ++i) {
    std::vector<zmq::message_t> frames;
    if (!zmq::recv_multipart(questions_, std::back_inserter(frames), zmq::recv_flags::dontwait)) {
      return;
    }
    frames.resize(kFrames);
    const std::string key = KeyText(frames[kKey].to_string_view());
    const bool allowed =
        frames[kMechanism].to_string_view() == "CURVE" && clients_.Find(key) != nullptr;
    if (!allowed) {
      LogWarning(fmt::format("refused the key {} from {}", key, frames[kAddress].to_string_view()));
    }
    const std::array<zmq::const_buffer, 6> answer = {
        zmq::str_buffer("1.0"),
        zmq::const_buffer(frames[kRequest].data(), frames[kRequest].size()),
        allowed ? zmq::str_buffer("200") : zmq::str_buffer("400"),
        zmq::str_buffer(""),
        zmq::buffer(key),
        zmq::str_buffer("")};
    zmq::send_multipart(questions_, answer);
  }
}

}  // namespace silenced
