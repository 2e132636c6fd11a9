#include "clients/cpp/subscriber.h"

#include <fmt/core.h>

#include <chrono>
#include <utility>

#include "clients/cpp/connection.h"
#include "core/data/error.h"
#include "core/data/text.h"

namespace silenced {
namespace {

constexpr int kMissedHeartbeats = 3;

}  // namespace

Subscriber::Subscriber(std::string project, ClientOptions options)
    : project_(std::move(project)),
      // An outage spans many requests, and is announced once.
      note_(std::exchange(options.note,
                          [this](const std::string& note) {
                            if (!std::exchange(daemon_away_, true)) note_(note);
                          })),
      client_(std::move(options)) {}

void Subscriber::Run(const Listener& listener) {
  while (true) {
    try {
      Follow(listener);
    } catch (const Cancelled&) {
      return;
    } catch (const Error& error) {
      if (!started_ || error.code != ErrorCode::kUnavailable) throw;
      if (!std::exchange(daemon_away_, true)) note_("the daemon is silent; waiting for it");
    }
  }
}

void Subscriber::Follow(const Listener& listener) {
  const v1::Hello hello = client_.Hello();
  if (std::exchange(daemon_away_, false)) note_("the daemon is back");
  client_.Status(project_);  // An unknown project has no heartbeat to wait for.
  const auto patience =
      kMissedHeartbeats * std::chrono::milliseconds(hello.heartbeat_milliseconds());

  // A new socket sheds any backlog. Its first event shows that the subscription is in force, so
  // that no delta after the snapshot can be missed.
  Connection& connection = *client_.connection_;
  zmq::socket_t events = connection.Subscribe(hello.events_endpoint(), project_);
  connection.NextEvent(events, patience);

  const v1::Snapshot snapshot = client_.Snapshot(project_);
  if (!started_ || snapshot.position().epoch() != mirror_.position().epoch() ||
      snapshot.position().revision() != mirror_.position().revision()) {
    mirror_.Reset(snapshot);
    started_ = true;
    listener.snapshot(mirror_);
  }
  while (const auto event = connection.NextEvent(events, patience)) {
    if (event->has_job()) listener.job(event->job());
    switch (mirror_.Apply(*event)) {
      case Mirror::Verdict::kCurrent:
        break;
      case Mirror::Verdict::kApplied:
        listener.delta(mirror_);
        break;
      case Mirror::Verdict::kStale:
        return;
      case Mirror::Verdict::kDeleted:
        throw Error(ErrorCode::kNotFound,
                    fmt::format("the project {} was deleted", Quoted(project_)));
    }
  }
}

}  // namespace silenced
