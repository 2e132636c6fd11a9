#include "daemon/net/service.h"

#include <fmt/core.h>

#include <utility>

#include "daemon/net/queries.h"
#include "daemon/net/request_size.h"
#include "proto/wire/convert.h"
#include "proto/wire/host.h"

namespace silenced {
namespace {

constexpr std::size_t kShortestId = 8;
constexpr std::size_t kLongestId = 64;

void CheckHeader(const v1::Request& request) {
  if (request.version() != kProtocolVersion) {
    throw Error(
        fmt::format("the request is of protocol version {}, but this daemon speaks {}; use "
                    "a client that matches it",
                    request.version(), kProtocolVersion));
  }
  if (request.id().size() < kShortestId || request.id().size() > kLongestId) {
    throw Error(
        fmt::format("a request needs an ID of {} to {} random bytes", kShortestId, kLongestId));
  }
  if (request.project().size() > kLongestId) throw UnknownProject(request.project());
}

v1::Snapshot SnapshotOf(const Board::Entry& entry) {
  v1::Snapshot snapshot;
  *snapshot.mutable_position() = entry.InEpoch(entry.network->position);
  *snapshot.mutable_edges() = ToWire(entry.network->published, entry.project->study.panel->genes());
  return snapshot;
}

}  // namespace

Service::Service(const Parts& parts, const Config& config, const std::string& events_endpoint)
    : parts_(parts) {
  hello_.set_daemon_version(SILENCED_VERSION);
  hello_.set_events_endpoint(events_endpoint);
  hello_.set_max_request_bytes(config.limits.request_bytes);
  hello_.set_max_genes(config.limits.genes);
  hello_.set_max_published_edges(config.limits.published_edges);
  hello_.set_max_export_edges(config.limits.export_edges);
  hello_.set_heartbeat_milliseconds(config.heartbeat.count());
}

void Service::Handle(Envelope envelope, std::string_view body) {
  Call call{.from = std::move(envelope), .body = body};
  std::optional<v1::Reply> reply;
  std::string id;
  try {
    call.bytes = ParsedBytes(body);
    if (!call.request.ParseFromArray(body.data(), static_cast<int>(body.size()))) {
      throw Error(
          "the message is not a silenced.v1.Request, or holds text that is not UTF-8; see "
          "docs/protocol.md");
    }
    id = call.request.id().substr(0, kLongestId);
    CheckHeader(call.request);
    Authorise(call);
    if (parts_.sockets.Backlogged(call.from)) {
      throw Error(ErrorCode::kUnavailable, "too many replies are unread");
    }
    reply = Dispatch(call);
  } catch (const std::exception&) {
    reply = ErrorReply();
  }
  if (!reply) return;
  reply->set_id(id);
  parts_.sockets.Reply(call.from, reply->SerializeAsString());
}

void Service::Authorise(Call& call) {
  if (call.from.key.empty()) return;
  const Grant& grant = parts_.sockets.GrantOf(call.from);
  grant.Check(call.request);
  if (!call.request.has_send()) return;
  std::string& sender = *call.request.mutable_send()->mutable_sender();
  sender = sender.empty() ? grant.name : grant.name + ": " + sender;
}

Respond Service::Later(const Call& call, Throttle::Ticket ticket) {
  return [&mailbox = parts_.mailbox, &sockets = parts_.sockets, to = call.from,
          id = call.request.id(), ticket = std::move(ticket)](v1::Reply reply) {
    reply.set_id(id);
    mailbox.Post([&sockets, to, ticket, body = reply.SerializeAsString()]() mutable {
      sockets.Reply(to, std::move(body));
    });
  };
}

v1::ProjectList Service::List(const Envelope& from) {
  v1::ProjectList list;
  list.set_resident_bytes(ResidentBytes());
  list.set_budget_bytes(parts_.budget.total());
  list.set_reserved_bytes(parts_.budget.total() - Reservation(parts_.budget).available());
  const Grant grant = from.key.empty() ? Grant() : parts_.sockets.GrantOf(from);
  for (const auto& [name, entry] : parts_.board.entries()) {
    if (grant.Covers(name)) *list.add_projects() = StatusOf(entry);
  }
  return list;
}

std::optional<v1::Reply> Service::Dispatch(Call& call) {
  const v1::Request& request = call.request;
  const std::string& client = call.from.client();
  Board& board = parts_.board;
  v1::Reply reply;
  switch (request.body_case()) {
    case v1::Request::kHello:
      *reply.mutable_hello() = hello_;
      if (!call.from.key.empty()) reply.mutable_hello()->clear_events_endpoint();
      return reply;
    case v1::Request::kList:
      *reply.mutable_list() = List(call.from);
      return reply;
    case v1::Request::kSubscribe:
      *reply.mutable_status() = StatusOf(board.Find(request.project()));
      parts_.sockets.Subscribe(call.from, request.project());
      board.Greet(Topic(request.project()));
      return reply;
    case v1::Request::kStatus:
      *reply.mutable_status() = StatusOf(board.Find(request.project()));
      return reply;
    case v1::Request::kGenes:
      *reply.mutable_genes() =
          GenesOf(board.Find(request.project()).project->study, request.genes().most());
      return reply;
    case v1::Request::kSnapshot:
      *reply.mutable_snapshot() = SnapshotOf(board.Find(request.project()));
      return reply;
    case v1::Request::kExperiments:
    case v1::Request::kHistory:
    case v1::Request::kDiff:
    case v1::Request::kPins:
      AskStore(parts_, request, Later(call, throttle_.ForQuery(client)));
      return std::nullopt;
    case v1::Request::kEdges:
      if (auto page = EdgesAtHand(parts_, request)) return page;
      AskEdges(parts_, request, hello_.max_export_edges(), Later(call, throttle_.ForQuery(client)));
      return std::nullopt;
    case v1::Request::kExplain:
      AskExplanation(parts_, request, Later(call, throttle_.ForQuery(client)));
      return std::nullopt;
    case v1::Request::kJobs:
      return parts_.jobs.List(board.Find(request.project()).project->id, request.jobs(),
                              Later(call, throttle_.ForWait(client)));
    case v1::Request::kWait:
      board.Wait(request.project(), request.wait().sequence(),
                 Later(call, throttle_.ForWait(client)));
      parts_.compute.Hurry(board.Find(request.project()).project->id);
      return std::nullopt;
    case v1::Request::kCreate:
    case v1::Request::kRemove:
    case v1::Request::kSend:
    case v1::Request::kRetract:
    case v1::Request::kRelease:
    case v1::Request::kRelabel:
    case v1::Request::kConfigure:
    case v1::Request::kStartJob:
    case v1::Request::kCancelJob:
    case v1::Request::kPin:
    case v1::Request::kPurge:
    case v1::Request::kBackup:
    case v1::Request::kUnpin: {
      Respond respond = Later(call, throttle_.ForChange(client, request.project(), call.bytes));
      parts_.writer.Submit(
          {std::move(call.request), Digest(call.body), call.bytes, std::move(respond), client});
      return std::nullopt;
    }
    default:
      break;
  }
  throw Error("the request is empty, or of a kind that this daemon is too old to know");
}

v1::Status Service::StatusOf(const Board::Entry& entry) const {
  v1::Status status = entry.Status();
  status.mutable_activity()->set_subscribers(parts_.sockets.Subscribers(status.project()));
  parts_.jobs.AddActive(entry.project->id, status);
  return status;
}

}  // namespace silenced
