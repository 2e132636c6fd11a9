#include "clients/dashboard/hub.h"

#include <chrono>
#include <map>
#include <set>
#include <utility>

#include "clients/cpp/subscriber.h"
#include "clients/dashboard/workers.h"
#include "core/data/error.h"
#include "proto/wire/convert.h"

namespace silenced::dashboard {
namespace {

constexpr std::chrono::milliseconds kPollInterval{250};

std::string AwayReply(const std::string& reason) {
  v1::Reply reply;
  *reply.mutable_error() = ToWire(Error(ErrorCode::kUnavailable, reason));
  return reply.SerializeAsString();
}

std::string ListReply(v1::ProjectList list) {
  v1::Reply reply;
  // Without the memory figures, which pages do not show and which never rest.
  *reply.mutable_list()->mutable_projects() = std::move(*list.mutable_projects());
  return reply.SerializeAsString();
}

std::string HeartbeatEvent(const Mirror& mirror) {
  v1::Event event;
  *event.mutable_position() = mirror.position();
  event.mutable_heartbeat();
  return event.SerializeAsString();
}

std::string DeltaEvent(const Mirror& mirror) {
  v1::Event event;
  *event.mutable_position() = mirror.position();
  v1::Delta& delta = *event.mutable_delta();
  *delta.mutable_entered() = ToWire(mirror.changes().entered, mirror.genes());
  *delta.mutable_left() = ToWire(mirror.changes().left, mirror.genes());
  *delta.mutable_changed() = ToWire(mirror.changes().changed, mirror.genes());
  return event.SerializeAsString();
}

}  // namespace

Hub::Hub(ClientOptions daemon)
    : daemon_(std::move(daemon)), poller_([this](const std::stop_token& stop) { Poll(stop); }) {}

Subscription Hub::Join(std::string project, Push push) {
  auto page = std::make_shared<Page>(Page{std::move(project), std::move(push)});
  const std::lock_guard lock(mutex_);
  if (announced_) page->push(announced_);
  pages_.push_back(page);
  newcomer_ = true;
  joined_.notify_one();
  return page;
}

std::size_t Hub::pages() {
  const std::lock_guard lock(mutex_);
  return OpenPages().size();
}

std::list<std::shared_ptr<Hub::Page>> Hub::OpenPages() {
  std::list<std::shared_ptr<Page>> open;
  pages_.remove_if([&](const std::weak_ptr<Page>& weak) {
    const auto page = weak.lock();
    if (page) open.push_back(page);
    return !page;
  });
  return open;
}

void Hub::Announce(std::string reply) {
  reply.insert(0, 1, 'R');
  const std::lock_guard lock(mutex_);
  if (announced_ && *announced_ == reply) return;
  announced_ = std::make_shared<const std::string>(std::move(reply));
  for (const auto& page : OpenPages()) page->push(announced_);
}

void Hub::Publish(const std::string& project, std::string event) {
  const Frame frame = std::make_shared<const std::string>('E' + std::move(event));
  const std::lock_guard lock(mutex_);
  for (const auto& page : OpenPages()) {
    if (page->project == project) page->push(frame);
  }
}

void Hub::Poll(const std::stop_token& stop) {
  ClientOptions options = ForThread(daemon_, stop);
  options.note = [this](const std::string& trouble) { Announce(AwayReply(trouble)); };
  std::unique_ptr<Client> client;
  std::map<std::string, std::jthread> relays;
  while (!stop.stop_requested()) {
    std::set<std::string> shown;
    {
      std::unique_lock lock(mutex_);
      joined_.wait_for(lock, stop, kPollInterval, [&] { return std::exchange(newcomer_, false); });
      for (const auto& page : OpenPages()) shown.insert(page->project);
      if (shown.empty()) announced_.reset();
    }
    std::erase_if(relays, [&](const auto& relay) { return !shown.contains(relay.first); });
    if (shown.empty()) continue;
    try {
      if (!client) client = std::make_unique<Client>(options);
      v1::ProjectList list = client->List();
      for (const v1::Status& status : list.projects()) {
        if (!shown.contains(status.project())) continue;
        relays.try_emplace(status.project(),
                           [this, project = status.project()](const std::stop_token& done) {
                             Relay(project, done);
                           });
      }
      Announce(ListReply(std::move(list)));
    } catch (const std::exception& error) {
      Announce(AwayReply(error.what()));
    }
  }
}

void Hub::Relay(const std::string& project, const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    try {
      Subscriber(project, ForThread(daemon_, stop))
          .Run({[&](const Mirror& mirror) { Publish(project, HeartbeatEvent(mirror)); },
                [&](const Mirror& mirror) { Publish(project, DeltaEvent(mirror)); }});
    } catch (const std::exception&) {
      // The project or the daemon is gone, as pages see from the list. Either may come back.
      std::this_thread::sleep_for(kPollInterval);
    }
  }
}

}  // namespace silenced::dashboard
