#include "clients/cpp/connection.h"

#include <fmt/core.h>
#include <sys/random.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <system_error>
#include <utility>

#include "core/data/error.h"
#include "proto/wire/convert.h"
#include "proto/wire/endpoint.h"

namespace silenced {
namespace {

constexpr std::chrono::milliseconds kTick{100};
constexpr int kReconnectMilliseconds = 20;
// How many probes an unanswering daemon gets within the time-out.
constexpr int kProbes = 4;

std::string RandomName() {
  std::string id(16, '\0');
  if (getentropy(id.data(), id.size()) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot draw an ID");
  }
  // ZeroMQ keeps the routing IDs that start with a zero.
  id.front() |= 1;
  return id;
}

// Gives the request its version and a new ID.
zmq::message_t Frame(v1::Request& request) {
  request.set_version(kProtocolVersion);
  request.set_id(RandomName());
  zmq::message_t frame(request.ByteSizeLong());
  request.SerializeWithCachedSizesToArray(frame.data<std::uint8_t>());
  return frame;
}

// A signal can interrupt any ZeroMQ call, even one that does not block.
template <typename Call>
auto Uninterrupted(const Call& call) {
  while (true) {
    try {
      return call();
    } catch (const zmq::error_t& error) {
      if (error.num() != EINTR) throw;
    }
  }
}

// A message that has arrived already.
std::optional<zmq::message_t> Take(zmq::socket_t& socket) {
  zmq::message_t message;
  if (!Uninterrupted([&] { return socket.recv(message, zmq::recv_flags::dontwait); })) return {};
  return message;
}

template <typename Message>
Message Parse(const zmq::message_t& frame, const std::string& endpoint) {
  Message message;
  if (!message.ParseFromArray(frame.data(), static_cast<int>(frame.size()))) {
    throw Error(ErrorCode::kInternal,
                fmt::format("what listens at {} is not silenced; check the endpoint", endpoint));
  }
  return message;
}

double Seconds(std::chrono::duration<double> duration) { return duration.count(); }

KeyFile ClientKeys(const ClientOptions& options) {
  const char* file =
      options.key_file.empty() ? std::getenv("SILENCE_KEY") : options.key_file.c_str();
  if (file == nullptr || *file == '\0') {
    throw Error(
        fmt::format("{} needs a key; name its file with --key or SILENCE_KEY", options.endpoint));
  }
  KeyFile keys = ReadKeyFile(file);
  if (keys.server_key.empty()) {
    throw Error(fmt::format("{} lacks the daemon's public key; add the line 'server KEY'", file));
  }
  return keys;
}

}  // namespace

Connection::Connection(ClientOptions options) : options_(std::move(options)) {
  if (options_.endpoint.empty()) options_.endpoint = DefaultEndpoint();
  if (IsRemote(options_.endpoint)) {
    keys_ = ClientKeys(options_);
  } else if (access(SocketPath(options_.endpoint).c_str(), W_OK) != 0 && errno == EACCES) {
    throw Error(fmt::format("you may not use {}; run as the user who started the daemon",
                            options_.endpoint));
  }
}

zmq::socket_t Connection::MakeSocket(zmq::socket_type type) {
  zmq::socket_t socket(context_, type);
  socket.set(zmq::sockopt::linger, 0);
  socket.set(zmq::sockopt::reconnect_ivl, kReconnectMilliseconds);
  if (keys_) {
    socket.set(zmq::sockopt::curve_serverkey, keys_->server_key);
    socket.set(zmq::sockopt::curve_publickey, keys_->public_key);
    socket.set(zmq::sockopt::curve_secretkey, keys_->secret_key);
    socket.set(zmq::sockopt::routing_id, RandomName());
    socket.set(zmq::sockopt::ipv6, options_.endpoint.find('[') != std::string::npos);
    socket.set(zmq::sockopt::tcp_keepalive, 1);
  }
  return socket;
}

void Connection::Reconnect() {
  requests_ = MakeSocket(zmq::socket_type::dealer);
  monitor_ = MakeSocket(zmq::socket_type::pair);
  const std::string address =
      fmt::format("inproc://monitor-{}", Clock::now().time_since_epoch().count());
  if (zmq_socket_monitor(requests_.handle(), address.c_str(),
                         (keys_ ? ZMQ_EVENT_HANDSHAKE_SUCCEEDED : ZMQ_EVENT_CONNECTED) |
                             ZMQ_EVENT_HANDSHAKE_FAILED_AUTH | ZMQ_EVENT_DISCONNECTED) != 0) {
    throw zmq::error_t();
  }
  Uninterrupted([&] { monitor_.connect(address); });
  Uninterrupted([&] { requests_.connect(options_.endpoint); });
  connected_ = false;
}

void Connection::Poll(std::span<zmq::pollitem_t> items) const {
  if (!options_.keep_waiting()) throw Cancelled();
  if (zmq_poll(items.data(), static_cast<int>(items.size()), kTick.count()) < 0 && errno != EINTR) {
    throw zmq::error_t();
  }
}

void Connection::Pause() const { Poll({}); }

void Connection::Send(zmq::message_t frame) {
  // The queue is full only if the daemon reads nothing, which ends in a time-out.
  Uninterrupted([&] { return requests_.send(frame, zmq::send_flags::dontwait); });
}

std::optional<v1::Reply> Connection::AwaitReply(const std::string& id) {
  std::array<zmq::pollitem_t, 2> items{
      {{requests_.handle(), 0, ZMQ_POLLIN, 0}, {monitor_.handle(), 0, ZMQ_POLLIN, 0}}};
  const auto start = Clock::now();
  auto probed = start;
  int unanswered = 0;
  while (true) {
    Poll(items);
    while (const auto frame = Take(requests_)) {
      auto reply = Parse<v1::Reply>(*frame, options_.endpoint);
      unanswered = 0;
      lost_at_.reset();
      ever_connected_ = true;
      // A request that could not be parsed is refused without its ID.
      if (reply.id() == id || (reply.id().empty() && reply.has_error())) return reply;
    }
    while (const auto report = Take(monitor_)) {
      Take(monitor_);  // the address
      std::uint16_t event = 0;
      std::memcpy(&event, report->data(), sizeof event);
      if (event == ZMQ_EVENT_DISCONNECTED) return {};
      if (event == ZMQ_EVENT_HANDSHAKE_FAILED_AUTH) {
        requests_.close();
        throw Error(ErrorCode::kDenied,
                    fmt::format("the daemon at {} does not allow this key; ask for it to be listed",
                                options_.endpoint));
      }
      connected_ = ever_connected_ = true;
    }
    const auto now = Clock::now();
    if (!connected_) {
      if (now - start > (ever_connected_ && !keys_ ? kTick : options_.connect_timeout)) return {};
    } else if (now - probed > options_.timeout / (kProbes + 1)) {
      // Counting probes, not time, keeps a client that was itself suspended from giving up.
      if (unanswered++ == kProbes) {
        requests_.close();
        throw Error(ErrorCode::kUnavailable,
                    fmt::format("the daemon at {} has not answered for {:g} s; check that it is "
                                "not suspended or overloaded, then try again",
                                options_.endpoint, Seconds(options_.timeout)));
      }
      v1::Request probe;
      probe.mutable_hello();
      Send(Frame(probe));
      probed = now;
    }
  }
}

v1::Reply Connection::Exchange(v1::Request& request) {
  zmq::message_t frame = Frame(request);
  std::optional<Clock::time_point> refused_at;
  lost_at_.reset();
  // Whether trouble that began at `since` has lasted too long. Its beginning is announced.
  const auto outlasted = [&](std::optional<Clock::time_point>& since, const std::string& trouble) {
    if (!since) {
      since = Clock::now();
      options_.note(trouble + "; trying again");
    }
    return Clock::now() - *since > options_.timeout;
  };
  while (true) {
    if (!requests_) Reconnect();
    zmq::message_t shared;
    shared.copy(frame);
    Send(std::move(shared));
    if (std::optional<v1::Reply> reply = AwaitReply(request.id())) {
      if (!reply->has_error()) return std::move(*reply);
      const v1::Error& error = reply->error();
      if (!error.retryable() || outlasted(refused_at, error.message())) throw FromWire(error);
    } else {
      requests_.close();  // with whatever it still has queued
      if (!ever_connected_ && keys_) {
        throw Error(ErrorCode::kUnavailable,
                    fmt::format("no daemon with the expected key answers at {}; check the address, "
                                "and the key file's line 'server'",
                                options_.endpoint));
      }
      if (!ever_connected_) {
        throw Error(ErrorCode::kUnavailable,
                    fmt::format("no daemon is running at {}; start one with 'silenced', or name "
                                "its socket with --endpoint or SILENCE_ENDPOINT",
                                options_.endpoint));
      }
      const std::string gone = fmt::format("the daemon at {} has gone away", options_.endpoint);
      if (outlasted(lost_at_, gone)) {
        throw Error(ErrorCode::kUnavailable,
                    fmt::format("{} and was not back within {:g} s; start it, then try again", gone,
                                Seconds(options_.timeout)));
      }
    }
    Pause();
  }
}

zmq::socket_t Connection::Subscribe(const std::string& endpoint, const std::string& project) {
  zmq::socket_t events = MakeSocket(keys_ ? zmq::socket_type::dealer : zmq::socket_type::sub);
  // A snapshot is cheaper than a long backlog of deltas.
  events.set(zmq::sockopt::rcvhwm, 64);
  if (keys_) {
    v1::Request request;
    request.set_project(project);
    request.mutable_subscribe();
    zmq::message_t frame = Frame(request);
    Uninterrupted([&] { events.connect(options_.endpoint); });
    Uninterrupted([&] { return events.send(frame, zmq::send_flags::dontwait); });
    return events;
  }
  SocketPath(endpoint);
  events.set(zmq::sockopt::subscribe, Topic(project));
  Uninterrupted([&] { events.connect(endpoint); });
  return events;
}

std::optional<v1::Event> Connection::NextEvent(zmq::socket_t& events,
                                               Clock::duration patience) const {
  std::array<zmq::pollitem_t, 1> items{{{events.handle(), 0, ZMQ_POLLIN, 0}}};
  for (const auto start = Clock::now(); Clock::now() - start < patience;) {
    Poll(items);
    const auto first = Take(events);
    if (!first) continue;
    if (!first->more()) {
      // The answer to `subscribe`.
      const auto reply = Parse<v1::Reply>(*first, options_.endpoint);
      if (reply.has_error()) throw FromWire(reply.error());
    } else if (const auto frame = Take(events)) {
      return Parse<v1::Event>(*frame, options_.endpoint);
    }
  }
  return {};
}

}  // namespace silenced
