#include "daemon/net/sockets.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <zmq.hpp>

#include "core/data/error.h"

namespace silenced {
namespace {

// High-water marks count messages for each peer, not bytes.
constexpr int kQueuedRequests = 4;
constexpr int kQueuedReplies = 256;
constexpr int kQueuedEvents = 256;
// Long enough for the last acknowledgements to leave.
constexpr int kLingerMilliseconds = 250;
// The sender's identity, and the empty frame of a REQ socket.
constexpr std::size_t kMostEnvelopeFrames = 2;

void Bind(zmq::socket_t& socket, const std::string& endpoint) {
  socket.set(zmq::sockopt::linger, kLingerMilliseconds);
  socket.set(zmq::sockopt::backlog, 4096);
  try {
    socket.bind(endpoint);
  } catch (const zmq::error_t& error) {
    throw Error(fmt::format("cannot listen on {}: {}", endpoint, error.what()));
  }
}

}  // namespace

struct Sockets::Zmq {
  zmq::context_t context;
  zmq::socket_t requests{context, zmq::socket_type::router};
  zmq::socket_t events{context, zmq::socket_type::xpub};
  std::map<std::string, std::size_t, std::less<>> subscribers;
};

Sockets::Sockets(const Address& address, std::size_t max_request_bytes)
    : zmq_(std::make_unique<Zmq>()) {
  // Options that are set after bind are ignored.
  zmq_->requests.set(zmq::sockopt::maxmsgsize, static_cast<std::int64_t>(max_request_bytes));
  zmq_->requests.set(zmq::sockopt::rcvhwm, kQueuedRequests);
  zmq_->requests.set(zmq::sockopt::sndhwm, kQueuedReplies);
  zmq_->events.set(zmq::sockopt::maxmsgsize, std::int64_t{1024});
  zmq_->events.set(zmq::sockopt::sndhwm, kQueuedEvents);
  zmq_->events.set(zmq::sockopt::xpub_verboser, true);
  // Requests last: whoever reaches that socket finds the other.
  Bind(zmq_->events, address.events());
  Bind(zmq_->requests, address.requests());
}

Sockets::~Sockets() = default;

std::vector<bool> Sockets::Poll(const std::vector<int>& descriptors,
                                std::chrono::steady_clock::time_point deadline,
                                const Handlers& handlers) {
  std::vector<zmq::pollitem_t> items;
  items.reserve(descriptors.size() + 2);
  for (const int descriptor : descriptors) items.push_back({nullptr, descriptor, ZMQ_POLLIN, 0});
  items.push_back({zmq_->requests.handle(), 0, ZMQ_POLLIN, 0});
  items.push_back({zmq_->events.handle(), 0, ZMQ_POLLIN, 0});
  const auto wait =
      std::chrono::ceil<std::chrono::milliseconds>(deadline - std::chrono::steady_clock::now());
  // The C call, since an interruption is no error here: the caller comes round again.
  zmq_poll(items.data(), static_cast<int>(items.size()), std::max<long>(wait.count(), 0));

  // A bounded number, so that a flood does not keep replies and heartbeats from going out.
  constexpr int kMostAtOnce = 64;
  zmq::message_t frame;
  for (int i = 0; i < kMostAtOnce && zmq_->requests.recv(frame, zmq::recv_flags::dontwait); ++i) {
    Envelope envelope;
    while (frame.more()) {
      if (envelope.empty() || (envelope.size() < kMostEnvelopeFrames && frame.empty())) {
        envelope.push_back(frame.to_string());
      }
      if (!zmq_->requests.recv(frame, zmq::recv_flags::dontwait)) break;
    }
    handlers.request(std::move(envelope), frame.to_string_view());
  }
  for (int i = 0; i < kMostAtOnce && zmq_->events.recv(frame, zmq::recv_flags::dontwait); ++i) {
    const std::string_view bytes = frame.to_string_view();
    if (bytes.starts_with('\1')) {
      ++zmq_->subscribers[std::string(bytes.substr(1))];
      handlers.subscription(bytes.substr(1));
    } else if (bytes.starts_with('\0')) {
      const auto count = zmq_->subscribers.find(bytes.substr(1));
      if (count != zmq_->subscribers.end() && --count->second == 0) zmq_->subscribers.erase(count);
    }
  }

  std::vector<bool> readable(descriptors.size());
  for (std::size_t i = 0; i < readable.size(); ++i) readable[i] = items[i].revents != 0;
  return readable;
}

std::size_t Sockets::Subscribers(const std::string& topic) const {
  const auto count = zmq_->subscribers.find(topic);
  return count == zmq_->subscribers.end() ? 0 : count->second;
}

void Sockets::Reply(const Envelope& envelope, std::string_view body) {
  for (const std::string& frame : envelope) {
    zmq_->requests.send(zmq::buffer(frame), zmq::send_flags::sndmore | zmq::send_flags::dontwait);
  }
  zmq_->requests.send(zmq::buffer(body), zmq::send_flags::dontwait);
}

void Sockets::Publish(std::string_view topic, std::string_view body) {
  zmq_->events.send(zmq::buffer(topic), zmq::send_flags::sndmore | zmq::send_flags::dontwait);
  zmq_->events.send(zmq::buffer(body), zmq::send_flags::dontwait);
}

}  // namespace silenced
