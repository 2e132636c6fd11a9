#include "core/data/parallel.h"

#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <thread>
#include <tuple>
#include <utility>
#include <vector>

namespace silenced {
namespace {

enum class LoopThreads { kShared, kOwn, kNone };
// The thread sanitizer cannot see how oneTBB hands work over.
#ifdef __clang__
constexpr bool kThreadsAreChecked = __has_feature(thread_sanitizer);
#else
constexpr bool kThreadsAreChecked = false;
#endif
thread_local LoopThreads loop_threads =
    kThreadsAreChecked ? LoopThreads::kOwn : LoopThreads::kShared;

// Keeps the exception of the lowest index, and skips the bodies above it.
class GuardedBody {
 public:
  GuardedBody(std::size_t count, const std::function<void(std::size_t)>& body)
      : body_(body), failed_(count) {}

  void Run(std::size_t i) {
    try {
      if (i < failed_.load(std::memory_order_relaxed)) body_(i);
    } catch (...) {
      const std::lock_guard lock(mutex_);
      if (i > failed_) return;
      failed_ = i;
      failure_ = std::current_exception();
    }
  }
  void Rethrow() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  const std::function<void(std::size_t)>& body_;
  std::mutex mutex_;
  std::atomic<std::size_t> failed_;
  std::exception_ptr failure_;
};

}  // namespace

void ParallelFor(std::size_t count, std::size_t work,
                 const std::function<void(std::size_t)>& body) {
  constexpr std::size_t kWorthThreads = 200'000;
  if (work < kWorthThreads || count < 2 || loop_threads == LoopThreads::kNone) {
    for (std::size_t i = 0; i < count; ++i) body(i);
    return;
  }
  if (loop_threads == LoopThreads::kOwn) return ParallelTasks(count, body);
  GuardedBody guarded(count, body);
  // Not OpenMP, whose loops end only once every thread has checked in: on a busy machine that
  // turned a refresh of one millisecond into ten.
  tbb::parallel_for(std::size_t{0}, count, [&](std::size_t i) { guarded.Run(i); });
  guarded.Rethrow();
}

void ParallelTasks(std::size_t count, const std::function<void(std::size_t)>& body) {
  GuardedBody guarded(count, body);
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    const LoopThreads before = std::exchange(loop_threads, LoopThreads::kNone);
    for (std::size_t i = next++; i < count; i = next++) guarded.Run(i);
    loop_threads = before;
  };
  {
    std::vector<std::jthread> threads;
    while (threads.size() + 1 < std::min(count, ThreadCount())) threads.emplace_back(work);
    work();
  }
  guarded.Rethrow();
}

std::size_t ThreadCount() {
  if (loop_threads == LoopThreads::kNone) return 1;
  return tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism);
}

void RunInBackground(int niceness) {
  // On Linux this is the thread's own niceness.
  std::ignore = nice(niceness);
  loop_threads = LoopThreads::kOwn;
}

}  // namespace silenced
