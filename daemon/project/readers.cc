#include "daemon/project/readers.h"

#include <utility>

#include "core/data/parallel.h"

namespace silenced {
namespace {

constexpr std::size_t kReaderThreads = 3;

}  // namespace

Readers::Readers() {
  while (threads_.size() < kReaderThreads) threads_.emplace_back(&Readers::Run, this);
}

Readers::~Readers() {
  {
    const std::lock_guard lock(mutex_);
    stop_ = true;
  }
  wake_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

void Readers::Ask(std::function<void()> answer, Respond refuse) {
  const std::lock_guard lock(mutex_);
  queue_.push_back({std::move(answer), std::move(refuse)});
  wake_.notify_one();
}

void Readers::Run() {
  RunInBackground(3);
  while (true) {
    std::unique_lock lock(mutex_);
    wake_.wait(lock, [&] { return stop_ || !queue_.empty(); });
    if (stop_) return;
    const Query query = std::move(queue_.front());
    queue_.pop_front();
    lock.unlock();
    try {
      query.answer();
    } catch (const std::exception&) {
      query.refuse(ErrorReply());
    }
  }
}

}  // namespace silenced
