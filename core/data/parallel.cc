#include "core/data/parallel.h"

#include <tbb/parallel_for.h>

#include <exception>
#include <mutex>

namespace silenced {

void ParallelFor(std::size_t count, std::size_t work,
                 const std::function<void(std::size_t)>& body) {
  constexpr std::size_t kWorthThreads = 200'000;
  if (work < kWorthThreads || count < 2) {
    for (std::size_t i = 0; i < count; ++i) body(i);
    return;
  }
  std::mutex mutex;
  std::size_t failed = count;
  std::exception_ptr failure;
  // Not OpenMP, whose loops end only once every thread has checked in: on a busy machine that
  // turned a refresh of one millisecond into ten.
  tbb::parallel_for(std::size_t{0}, count, [&](std::size_t i) {
    try {
      body(i);
    } catch (...) {
      const std::lock_guard lock(mutex);
      if (i > failed) return;
      failed = i;
      failure = std::current_exception();
    }
  });
  if (failure) std::rethrow_exception(failure);
}

}  // namespace silenced
