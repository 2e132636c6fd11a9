#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "daemon/net/mailbox.h"
#include "daemon/net/sockets.h"
#include "daemon/project/state.h"

namespace silenced {

// Every project as the outside may see it. Changes arrive from any thread through the mailbox;
// all else is for the sockets' thread. It publishes events and wakes those who wait.
class Board : public Observer {
 public:
  using Clock = std::chrono::steady_clock;

  struct Entry {
    std::shared_ptr<const ProjectState> project;
    std::shared_ptr<const NetworkState> network = std::make_shared<const NetworkState>();
    std::uint64_t epoch = RandomId();
    // By the sequence that each waits for.
    std::multimap<std::uint64_t, Respond> waiters;
    Clock::time_point next_heartbeat;

    // `position` with the epoch.
    v1::Position InEpoch(v1::Position position) const;
    v1::Status Status() const;
  };

  Board(Mailbox& mailbox, Sockets& sockets, std::chrono::milliseconds heartbeat)
      : mailbox_(mailbox), sockets_(sockets), heartbeat_(heartbeat) {}

  void Committed(std::shared_ptr<const ProjectState> project) override;
  void Deleted(std::shared_ptr<const ProjectState> project) override;
  void Refreshed(std::shared_ptr<const ProjectState> project,
                 std::shared_ptr<const NetworkState> network, v1::Event event) override;
  void JobEnded(std::shared_ptr<const ProjectState> project, v1::Job job) override;

  const std::map<std::string, Entry>& entries() const { return entries_; }
  // Throws if there is no such project.
  const Entry& Find(const std::string& name) const;

  // Responds with the status once the sequence is applied, or has failed to be.
  void Wait(const std::string& name, std::uint64_t sequence, Respond respond);

  // Brings forward the heartbeats that a new subscriber to this topic will get.
  void Greet(std::string_view topic);
  // Sends the heartbeats that are due, and returns when the next one is.
  Clock::time_point Beat();

 private:
  // Null if the project has been deleted, even if its name is in use again.
  Entry* Current(const ProjectState& project);
  void Publish(Entry& entry, v1::Event event);
  static void Wake(Entry& entry);

  Mailbox& mailbox_;
  Sockets& sockets_;
  std::chrono::milliseconds heartbeat_;
  std::map<std::string, Entry> entries_;
};

}  // namespace silenced
