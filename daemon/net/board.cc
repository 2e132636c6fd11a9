#include "daemon/net/board.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "proto/wire/convert.h"

namespace silenced {

v1::Position Board::Entry::InEpoch(v1::Position position) const {
  position.set_epoch(epoch);
  return position;
}

v1::Status Board::Entry::Status() const {
  v1::Status status;
  status.set_project(project->name);
  *status.mutable_settings() = project->settings;
  *status.mutable_position() = InEpoch(network->position);
  status.set_sequence(project->cut.sequence);
  status.set_experiments(project->experiments);
  status.set_quarantined(project->quarantined);
  status.set_experiments_needed(project->experiments_needed);
  status.set_genes(project->study.panel->size());
  status.set_panel_hash(project->study.panel->hash());
  status.set_identity(project->id);
  status.set_regulators(project->regulators);
  if (network->refresh) *status.mutable_last_refresh() = *network->refresh;
  status.set_failure(network->failure);
  status.set_last_experiment_unix_milliseconds(project->progress.unix_milliseconds());
  v1::Activity& activity = *status.mutable_activity() = network->activity;
  activity.set_stored_experiments(project->progress.experiments());
  activity.set_stored_bytes(project->progress.value_bytes());
  return status;
}

void Board::Committed(std::shared_ptr<const ProjectState> project) {
  mailbox_.Post(
      [this, project = std::move(project)] { entries_[project->name].project = project; });
}

void Board::Deleted(std::shared_ptr<const ProjectState> project) {
  mailbox_.Post([this, project = std::move(project)] {
    Entry* entry = Current(*project);
    if (entry == nullptr) return;
    v1::Event event;
    event.mutable_deleted();
    Publish(*entry, std::move(event));
    sockets_.Unsubscribe(project->name);
    const v1::Reply reply = ErrorReply(UnknownProject(project->name));
    for (const auto& waiter : entry->waiters) waiter.second(reply);
    entries_.erase(project->name);
  });
}

void Board::Refreshed(std::shared_ptr<const ProjectState> project,
                      std::shared_ptr<const NetworkState> network, v1::Event event) {
  mailbox_.Post([this, project = std::move(project), network = std::move(network),
                 event = std::move(event)]() mutable {
    Entry* entry = Current(*project);
    if (entry == nullptr) return;
    entry->network = std::move(network);
    Publish(*entry, std::move(event));
    Wake(*entry);
  });
}

void Board::JobEnded(std::shared_ptr<const ProjectState> project, v1::Job job) {
  v1::Event event;
  *event.mutable_job() = std::move(job);
  mailbox_.Post([this, project = std::move(project), event = std::move(event)] {
    if (Entry* entry = Current(*project)) Publish(*entry, event);
  });
}

const Board::Entry& Board::Find(const std::string& name) const {
  const auto found = entries_.find(name);
  if (found == entries_.end()) throw UnknownProject(name);
  return found->second;
}

void Board::Wait(const std::string& name, std::uint64_t sequence, Respond respond) {
  const std::uint64_t last = Find(name).project->cut.sequence;
  if (sequence > last) {
    throw Error(
        fmt::format("the project's last change is {}, not {}; wait for a sequence from an "
                    "acknowledgement",
                    last, sequence));
  }
  Entry& entry = entries_.at(name);
  entry.waiters.emplace(sequence, std::move(respond));
  Wake(entry);
}

void Board::Greet(std::string_view topic) {
  // A short delay lets one heartbeat greet a crowd that subscribes at once.
  const Clock::time_point soon = Clock::now() + std::chrono::milliseconds(2);
  for (auto& [name, entry] : entries_) {
    if (Topic(name).starts_with(topic)) entry.next_heartbeat = std::min(entry.next_heartbeat, soon);
  }
}

Board::Clock::time_point Board::Beat() {
  const Clock::time_point now = Clock::now();
  Clock::time_point next = now + heartbeat_;
  for (auto& [name, entry] : entries_) {
    if (entry.next_heartbeat <= now) {
      v1::Event event;
      event.mutable_heartbeat();
      Publish(entry, std::move(event));
    }
    next = std::min(next, entry.next_heartbeat);
  }
  return next;
}

Board::Entry* Board::Current(const ProjectState& project) {
  const auto found = entries_.find(project.name);
  if (found == entries_.end() || found->second.project->id != project.id) return nullptr;
  return &found->second;
}

void Board::Publish(Entry& entry, v1::Event event) {
  *event.mutable_position() = entry.InEpoch(entry.network->position);
  if (!sockets_.HasRoomForEvent(event.ByteSizeLong())) event.mutable_resynchronise();
  sockets_.Publish(entry.project->name, event.SerializeAsString());
  entry.next_heartbeat = Clock::now() + heartbeat_;
}

void Board::Wake(Entry& entry) {
  const auto end = entry.waiters.upper_bound(
      std::max(entry.network->position.applied_sequence(), entry.network->failed_sequence));
  if (end == entry.waiters.begin()) return;
  v1::Reply reply;
  *reply.mutable_status() = entry.Status();
  for (auto waiter = entry.waiters.begin(); waiter != end; ++waiter) waiter->second(reply);
  entry.waiters.erase(entry.waiters.begin(), end);
}

}  // namespace silenced
