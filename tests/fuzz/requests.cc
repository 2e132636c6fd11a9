// Sequences of requests to a running daemon. Each gets one reply, and none is an internal error.
// An input is a message whose fields are the requests, less their version, ID and project.
#include <fmt/core.h>

#include <zmq_addon.hpp>

#include "proto/wire/convert.h"
#include "tests/fuzz/daemon_thread.h"
#include "tests/fuzz/wire_fields.h"

namespace silenced::fuzz {
namespace {

class Caller {
 public:
  Caller() {
    socket_.set(zmq::sockopt::linger, 0);
    socket_.connect(daemon_.endpoint());
    RemoveProjects();
  }

  // Fields in `body` override those of the header.
  v1::Reply Ask(const std::string& body, const std::string& project = "p") {
    v1::Request request;
    request.set_version(kProtocolVersion);
    request.set_id(fmt::format("{:016}", ++requests_));
    request.set_project(project);
    std::string bytes = request.SerializeAsString() + body;
    if (!request.ParseFromString(bytes)) request.Clear();
    if (request.has_backup()) {
      // The daemon would write wherever a mutation points.
      std::filesystem::remove_all(Scratch() / "backup");
      request.mutable_backup()->set_folder(Scratch() / "backup");
      bytes = request.SerializeAsString();
    }
    socket_.send(zmq::buffer(bytes));
    // A job may rightly take hours. Its follower's reply is skipped when it comes.
    const bool may_be_long = request.jobs().follow();
    while (true) {
      zmq::pollitem_t item{socket_.handle(), 0, ZMQ_POLLIN, 0};
      if (zmq_poll(&item, 1, 100) <= 0) {
        if (may_be_long) return {};
        continue;
      }
      std::vector<zmq::message_t> frames;
      // A subscriber's events have two frames.
      if (zmq::recv_multipart(socket_, std::back_inserter(frames)) != std::size_t{1}) continue;
      v1::Reply reply;
      Require(reply.ParseFromString(frames[0].to_string()), "a reply parses");
      Require(!reply.has_error() || reply.error().code() != v1::Error::INTERNAL,
              "no request causes an internal error, but: " + reply.error().message());
      if (reply.id() == request.id().substr(0, 64)) return reply;
    }
  }

  // Waits for their refreshes first, so that a fault in one is laid at this input's door.
  void RemoveProjects() {
    v1::Request request;
    request.mutable_list();
    const v1::Reply listed = Ask(request.SerializeAsString());
    Require(listed.has_list(), "the daemon still serves");
    for (const v1::Status& status : listed.list().projects()) {
      request.mutable_wait()->set_sequence(status.sequence());
      Ask(request.SerializeAsString(), status.project());
      request.mutable_remove();
      Require(!Ask(request.SerializeAsString(), status.project()).has_error(),
              "any project can be deleted");
    }
  }

 private:
  DaemonThread daemon_;
  zmq::context_t context_;
  zmq::socket_t socket_{context_, zmq::socket_type::dealer};
  std::uint64_t requests_ = 0;
};

}  // namespace

void Try(std::string_view input) {
  static Caller caller;
  const std::vector<WireField> whole{{.bytes = std::string(input)}};
  for (const WireField& request : ParseFields(input).value_or(whole)) caller.Ask(request.bytes);
  caller.RemoveProjects();
}

}  // namespace silenced::fuzz
