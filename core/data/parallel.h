#pragma once

#include <cstddef>
#include <functional>

namespace silenced {

// Runs body(0) to body(count - 1) in any order, on all threads if `work`, a rough count of
// operations, pays for waking them. If bodies throw, the exception of the lowest index is rethrown.
void ParallelFor(std::size_t count, std::size_t work, const std::function<void(std::size_t)>& body);

// The same for long bodies: each thread takes the next index, and loops within a body stay on its
// thread. The threads are new ones, so they inherit the caller's priority and hold up no other
// loop.
void ParallelTasks(std::size_t count, const std::function<void(std::size_t)>& body);

// The most bodies that run at once.
std::size_t ThreadCount();

// Lowers the calling thread's priority for good, and keeps its loops off the shared threads.
void RunInBackground(int niceness);

}  // namespace silenced
