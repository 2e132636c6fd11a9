#pragma once

#include <optional>
#include <string_view>

#include "daemon/config.h"
#include "daemon/net/board.h"
#include "daemon/net/pager.h"
#include "daemon/net/throttle.h"
#include "daemon/project/compute.h"
#include "daemon/project/readers.h"
#include "daemon/project/writer.h"

namespace silenced {

// Answers queries from the board, and passes other requests to the thread that they are for. For
// the sockets' thread.
class Service {
 public:
  struct Parts {
    Mailbox& mailbox;
    Sockets& sockets;
    Board& board;
    Pager& pager;
    Writer& writer;
    Compute& compute;
    Readers& readers;
    Jobs& jobs;
    Store& store;
    MemoryBudget& budget;
  };

  Service(const Parts& parts, const Config& config, const std::string& events_endpoint);

  // Whatever the bytes are, the sender gets one reply.
  void Handle(Envelope envelope, std::string_view body);

 private:
  struct Call {
    Envelope from;
    v1::Request request;
    std::string_view body;
    // The memory that `request` takes.
    std::size_t bytes = 0;
  };

  void Authorise(Call& call);
  // Returns the reply, or nothing if it will be sent later.
  std::optional<v1::Reply> Dispatch(Call& call);
  // Sends the reply to a call from any thread, and holds the ticket until it is gone.
  Respond Later(const Call& call, Throttle::Ticket ticket);
  v1::ProjectList List(const Envelope& from);
  v1::Status StatusOf(const Board::Entry& entry) const;

  Parts parts_;
  v1::Hello hello_;
  Throttle throttle_;
};

}  // namespace silenced
