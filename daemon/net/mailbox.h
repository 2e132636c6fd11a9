#pragma once

#include <functional>
#include <mutex>
#include <vector>

#include "daemon/descriptor.h"

namespace silenced {

// Hands work from any thread to the one that owns the sockets, in order.
class Mailbox {
 public:
  Mailbox();

  void Post(std::function<void()> work);

  // Readable while there is work.
  int descriptor() const { return event_.get(); }
  void RunAll();

 private:
  Descriptor event_;
  std::mutex mutex_;
  std::vector<std::function<void()>> work_;
};

}  // namespace silenced
