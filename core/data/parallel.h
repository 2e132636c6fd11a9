#pragma once

#include <cstddef>
#include <functional>

namespace silenced {

// Runs body(0) to body(count - 1) in any order, on all threads if `work`, a rough count of
// operations, pays for waking them. If bodies throw, the exception of the lowest index is rethrown.
void ParallelFor(std::size_t count, std::size_t work, const std::function<void(std::size_t)>& body);

}  // namespace silenced
