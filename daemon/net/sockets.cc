#include "daemon/net/sockets.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <optional>
#include <utility>
#include <zmq.hpp>

#include "core/data/error.h"
#include "daemon/net/doorkeeper.h"
#include "daemon/net/quota.h"
#include "proto/wire/convert.h"

namespace silenced {
namespace {

// High-water marks count messages for each peer, not bytes.
constexpr int kQueuedRequests = 2;
constexpr int kQueuedReplies = 2048;
constexpr int kQueuedEvents = 256;
constexpr std::size_t kUnreadBytesEach = std::size_t{32} << 20;
constexpr std::size_t kUnreadBytes = std::size_t{256} << 20;
// Smaller messages are bounded well enough by their number.
constexpr std::size_t kCountedBytes = 4096;
// Long enough for the last acknowledgements to leave.
constexpr int kLingerMilliseconds = 250;
// So that a flood does not keep replies and heartbeats from going out.
constexpr int kMostAtOnce = 64;

void Bind(zmq::socket_t& socket, const std::string& endpoint) {
  socket.set(zmq::sockopt::linger, kLingerMilliseconds);
  socket.set(zmq::sockopt::backlog, 4096);
  try {
    socket.bind(endpoint);
  } catch (const zmq::error_t& error) {
    throw Error(fmt::format("cannot listen on {}: {}", endpoint, error.what()));
  }
}

// Options that are set after bind are ignored.
zmq::socket_t MakeRouter(zmq::context_t& context, std::size_t max_request_bytes) {
  zmq::socket_t socket(context, zmq::socket_type::router);
  socket.set(zmq::sockopt::maxmsgsize, static_cast<std::int64_t>(max_request_bytes));
  socket.set(zmq::sockopt::rcvhwm, kQueuedRequests);
  socket.set(zmq::sockopt::sndhwm, kQueuedReplies);
  socket.set(zmq::sockopt::router_mandatory, true);
  return socket;
}

// Its bytes count against `owner` until ZeroMQ has sent or dropped it.
zmq::message_t Counted(std::string body, Quota& quota, const std::string& owner) {
  if (body.size() < kCountedBytes) return {body.data(), body.size()};
  using Held = std::pair<Quota::Hold, std::string>;
  Quota::Hold hold = quota.Take(owner, body.size());
  auto* held = new Held(std::move(hold), std::move(body));
  return {held->second.data(), held->second.size(),
          [](void*, void* hint) { delete static_cast<Held*>(hint); }, held};
}

void ReceiveRequests(zmq::socket_t& socket, bool remote, const Sockets::Handlers& handlers) {
  zmq::message_t frame;
  for (int i = 0; i < kMostAtOnce && socket.recv(frame, zmq::recv_flags::dontwait); ++i) {
    Envelope envelope{frame.to_string()};
    while (frame.more() && socket.recv(frame, zmq::recv_flags::dontwait)) {
      envelope.delimited |= frame.empty() && frame.more();
    }
    if (remote) {
      // Without a key it would pass for a local request.
      const char* key = zmq_msg_gets(frame.handle(), "User-Id");
      if (key == nullptr || *key == '\0') continue;
      envelope.key = key;
    }
    handlers.request(std::move(envelope), frame.to_string_view());
  }
}

}  // namespace

struct Sockets::Zmq {
  explicit Zmq(std::size_t most) : max_request_bytes(most) {}

  // False if the peer has gone.
  bool Send(const Envelope& to, std::optional<std::string_view> topic, zmq::message_t body) {
    constexpr auto kMore = zmq::send_flags::sndmore | zmq::send_flags::dontwait;
    zmq::socket_t& socket = to.key.empty() ? requests : remote;
    try {
      if (!socket.send(zmq::buffer(to.peer), kMore)) return true;
    } catch (const zmq::error_t&) {
      return false;
    }
    if (to.delimited) socket.send(zmq::message_t(), kMore);
    if (topic) socket.send(zmq::buffer(*topic), kMore);
    socket.send(body, zmq::send_flags::dontwait);
    return true;
  }

  std::size_t max_request_bytes;
  Quota unread_replies{kUnreadBytesEach, kUnreadBytes};
  Quota unread_events{kUnreadBytes, kUnreadBytes};
  zmq::context_t context;
  zmq::socket_t requests = MakeRouter(context, max_request_bytes);
  zmq::socket_t events{context, zmq::socket_type::xpub};
  std::optional<Doorkeeper> doorkeeper;
  zmq::socket_t remote;
  // Of `events`, by topic.
  std::map<std::string, std::size_t, std::less<>> subscribers;
  // Those who subscribed by a request, with their project, by key and routing ID.
  std::map<std::string, std::pair<Envelope, std::string>> followers;
};

Sockets::Sockets(const Address& address, std::size_t max_request_bytes)
    : zmq_(std::make_unique<Zmq>(max_request_bytes)) {
  zmq_->events.set(zmq::sockopt::maxmsgsize, std::int64_t{1024});
  zmq_->events.set(zmq::sockopt::sndhwm, kQueuedEvents);
  zmq_->events.set(zmq::sockopt::xpub_verboser, true);
  // Requests last: whoever reaches that socket finds the other.
  Bind(zmq_->events, address.events());
  Bind(zmq_->requests, address.requests());
}

Sockets::~Sockets() = default;

void Sockets::ListenRemotely(const std::string& endpoint, const KeyFile& keys, AllowList clients) {
  // What encryption adds to a frame.
  constexpr std::size_t kCurveBytes = 33;
  zmq_->remote = MakeRouter(zmq_->context, zmq_->max_request_bytes + kCurveBytes);
  zmq_->doorkeeper.emplace(zmq_->context, std::move(clients)).Guard(zmq_->remote, keys);
  zmq_->remote.set(zmq::sockopt::ipv6, endpoint.find('[') != std::string::npos);
  Bind(zmq_->remote, endpoint);
}

const Grant& Sockets::GrantOf(const Envelope& envelope) {
  // Whoever guessed the ID of a connection that has ended would get its late replies.
  constexpr std::size_t kLeastPeerBytes = 16;
  if (envelope.peer.size() < kLeastPeerBytes) {
    throw Error("over TCP, set the socket's routing ID to 16 or more random bytes");
  }
  const Grant* grant = zmq_->doorkeeper ? zmq_->doorkeeper->clients().Find(envelope.key) : nullptr;
  if (grant == nullptr) throw Error(ErrorCode::kDenied, "the daemon no longer allows this key");
  return *grant;
}

std::vector<bool> Sockets::Poll(const std::vector<int>& descriptors,
                                std::chrono::steady_clock::time_point deadline,
                                const Handlers& handlers) {
  std::optional<Doorkeeper>& doorkeeper = zmq_->doorkeeper;
  std::vector<zmq::pollitem_t> items;
  items.reserve(descriptors.size() + 4);
  for (const int descriptor : descriptors) items.push_back({nullptr, descriptor, ZMQ_POLLIN, 0});
  items.push_back({zmq_->requests.handle(), 0, ZMQ_POLLIN, 0});
  items.push_back({zmq_->events.handle(), 0, ZMQ_POLLIN, 0});
  if (doorkeeper) {
    items.push_back({zmq_->remote.handle(), 0, ZMQ_POLLIN, 0});
    items.push_back({doorkeeper->handle(), 0, ZMQ_POLLIN, 0});
  }
  const auto wait =
      std::chrono::ceil<std::chrono::milliseconds>(deadline - std::chrono::steady_clock::now());
  // The C call, since an interruption is no error here: the caller comes round again.
  zmq_poll(items.data(), static_cast<int>(items.size()), std::max<long>(wait.count(), 0));

  ReceiveRequests(zmq_->requests, false, handlers);
  if (doorkeeper) {
    doorkeeper->AnswerWaiting();
    ReceiveRequests(zmq_->remote, true, handlers);
  }
  zmq::message_t frame;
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

bool Sockets::Backlogged(const Envelope& envelope) const {
  return !zmq_->unread_replies.Allows(envelope.client(), kCountedBytes);
}

void Sockets::Reply(const Envelope& envelope, std::string body) {
  zmq_->Send(envelope, {}, Counted(std::move(body), zmq_->unread_replies, envelope.client()));
}

void Sockets::Subscribe(const Envelope& envelope, const std::string& project) {
  zmq_->followers[envelope.key + envelope.peer] = {envelope, project};
}

void Sockets::Unsubscribe(const std::string& project) {
  std::erase_if(zmq_->followers, [&](const auto& entry) { return entry.second.second == project; });
}

std::size_t Sockets::Subscribers(const std::string& project) const {
  const auto count = zmq_->subscribers.find(Topic(project));
  const auto follows = [&](const auto& entry) { return entry.second.second == project; };
  return (count == zmq_->subscribers.end() ? 0 : count->second) +
         static_cast<std::size_t>(std::ranges::count_if(zmq_->followers, follows));
}

bool Sockets::HasRoomForEvent(std::size_t bytes) const {
  return bytes < kCountedBytes || zmq_->unread_events.Allows({}, bytes);
}

void Sockets::Publish(const std::string& project, std::string body) {
  const std::string topic = Topic(project);
  zmq::message_t event = Counted(std::move(body), zmq_->unread_events, {});
  std::erase_if(zmq_->followers, [&](const auto& entry) {
    const auto& [to, followed] = entry.second;
    if (followed != project) return false;
    if (!to.key.empty()) {
      const Grant* grant = zmq_->doorkeeper ? zmq_->doorkeeper->clients().Find(to.key) : nullptr;
      if (grant == nullptr || !grant->Reads(project)) return true;
    }
    zmq::message_t shared;
    shared.copy(event);
    return !zmq_->Send(to, topic, std::move(shared));
  });
  zmq_->events.send(zmq::buffer(topic), zmq::send_flags::sndmore | zmq::send_flags::dontwait);
  zmq_->events.send(event, zmq::send_flags::dontwait);
}

}  // namespace silenced
