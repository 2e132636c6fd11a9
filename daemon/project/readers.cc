#include "daemon/project/readers.h"

#include <utility>

#include "core/data/parallel.h"
#include "proto/wire/convert.h"

namespace silenced {
namespace {

constexpr std::size_t kReaderThreads = 3;
constexpr std::size_t kMostWaitingQueries = 256;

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

void Readers::Ask(std::function<v1::Reply()> read, Respond respond) {
  const std::lock_guard lock(mutex_);
  if (queue_.size() < kMostWaitingQueries) {
    queue_.push_back({std::move(read), std::move(respond)});
    return wake_.notify_one();
  }
  v1::Reply busy;
  *busy.mutable_error() =
      ToWire(Error(ErrorCode::kUnavailable, "the daemon is busy with other queries; try again"));
  respond(std::move(busy));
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
      query.respond(query.read());
    } catch (const std::exception&) {
      query.respond(ErrorReply());
    }
  }
}

}  // namespace silenced
