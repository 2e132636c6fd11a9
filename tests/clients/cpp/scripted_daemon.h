// Real sockets behind which the test's own thread plays the daemon, step by step.
#pragma once

#include <gtest/gtest.h>

#include <chrono>
#include <cstdlib>
#include <filesystem>
#include <future>
#include <memory>
#include <string>
#include <zmq.hpp>

#include "clients/cpp/client.h"
#include "proto/wire/convert.h"

namespace silenced {

class ScriptedDaemon : public testing::Test {
 protected:
  static constexpr std::size_t kMaxRequestBytes = 2000;

  ScriptedDaemon() {
    folder_ = mkdtemp(folder_.data());
    options_.endpoint = "ipc://" + folder_ + "/requests";
    hello_.set_events_endpoint("ipc://" + folder_ + "/events");
    hello_.set_max_request_bytes(kMaxRequestBytes);
    hello_.set_max_genes(300);
    hello_.set_heartbeat_milliseconds(60'000);
  }
  ~ScriptedDaemon() override { std::filesystem::remove_all(folder_); }

  void Start() {
    sockets_ = std::make_unique<Sockets>();
    for (zmq::socket_t* socket : {&sockets_->requests, &sockets_->events}) {
      socket->set(zmq::sockopt::linger, 0);
      socket->set(zmq::sockopt::rcvtimeo, 20'000);
    }
    sockets_->events.set(zmq::sockopt::xpub_verbose, true);
    sockets_->requests.bind(options_.endpoint);
    sockets_->events.bind(hello_.events_endpoint());
  }
  void Stop() { sockets_.reset(); }

  // Runs `call` on a new client, in another thread.
  template <typename Call>
  auto InClient(Call call) {
    return std::async(std::launch::async, [call, options = options_] {
      Client client(options);
      return call(client);
    });
  }

  bool HasRequest() { return (sockets_->requests.get(zmq::sockopt::events) & ZMQ_POLLIN) != 0; }

  // The next request, which is answered at once if it is a hello.
  const v1::Request& Receive() {
    peer_ = Frame(sockets_->requests);
    frame_ = Frame(sockets_->requests);
    EXPECT_TRUE(request_.ParseFromString(frame_));
    if (request_.has_hello()) {
      v1::Reply reply;
      *reply.mutable_hello() = hello_;
      Answer(reply);
    }
    return request_;
  }

  // The next request that is not a hello.
  const v1::Request& Expect(v1::Request::BodyCase body) {
    while (Receive().has_hello()) continue;
    EXPECT_EQ(request_.body_case(), body);
    return request_;
  }

  // To the last request, unless `reply` has an ID.
  void Answer(v1::Reply reply) {
    if (reply.id().empty()) reply.set_id(request_.id());
    SendFrames(sockets_->requests, peer_, reply.SerializeAsString());
  }

  void Refuse(const Error& error) {
    v1::Reply reply;
    *reply.mutable_error() = ToWire(error);
    Answer(reply);
  }

  void AnswerStatus(std::uint64_t sequence, const std::string& id = "") {
    v1::Reply reply;
    reply.set_id(id);
    reply.mutable_status()->set_sequence(sequence);
    Answer(reply);
  }

  void AwaitSubscription() {
    while (Frame(sockets_->events) != '\1' + Topic("p")) continue;
  }
  void Publish(const v1::Event& event) {
    SendFrames(sockets_->events, Topic("p"), event.SerializeAsString());
  }

  ClientOptions options_;
  v1::Hello hello_;
  // The last request's bytes.
  std::string frame_;

 private:
  struct Sockets {
    zmq::context_t context;
    zmq::socket_t requests{context, zmq::socket_type::router};
    zmq::socket_t events{context, zmq::socket_type::xpub};
  };

  static std::string Frame(zmq::socket_t& socket) {
    zmq::message_t message;
    if (!socket.recv(message)) throw std::runtime_error("the client sent nothing");
    return message.to_string();
  }

  static void SendFrames(zmq::socket_t& socket, const std::string& first, const std::string& last) {
    socket.send(zmq::buffer(first), zmq::send_flags::sndmore);
    socket.send(zmq::buffer(last));
  }

  std::string folder_ = "/tmp/silenced-test-XXXXXX";
  std::unique_ptr<Sockets> sockets_;
  std::string peer_;
  v1::Request request_;
};

// The Error with which `result` ends.
template <typename Result>
Error FailureOf(std::future<Result>& result) {
  try {
    result.get();
  } catch (const Error& error) {
    return error;
  }
  throw std::runtime_error("the call succeeded");
}

}  // namespace silenced
