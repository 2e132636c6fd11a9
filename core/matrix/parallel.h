#pragma once

#include <cstddef>
#include <functional>
#include <string>

namespace silenced {

// Runs body(0) to body(count - 1) in any order, on all threads if `work`, a rough count of
// operations, pays for waking them. Rethrows an exception of the body.
void ParallelFor(std::size_t count, std::size_t work, const std::function<void(std::size_t)>& body);

// Sets how many threads the calling thread's loops and linear algebra use. Zero keeps the default.
void SetThreads(int threads);

// The threads, vector instructions and BLAS kernels in use, for the log.
std::string DescribeNumerics();

}  // namespace silenced
