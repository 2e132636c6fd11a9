#include "daemon/net/mailbox.h"

#include <sys/eventfd.h>

#include <utility>

namespace silenced {

Mailbox::Mailbox() : event_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK), "an event descriptor") {}

void Mailbox::Post(std::function<void()> work) {
  {
    const std::lock_guard lock(mutex_);
    work_.push_back(std::move(work));
  }
  eventfd_write(event_.get(), 1);
}

void Mailbox::RunAll() {
  eventfd_t count = 0;
  eventfd_read(event_.get(), &count);
  std::vector<std::function<void()>> taken;
  {
    const std::lock_guard lock(mutex_);
    taken.swap(work_);
  }
  for (const auto& work : taken) work();
}

}  // namespace silenced
