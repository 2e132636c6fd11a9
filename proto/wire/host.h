#pragma once

#include <cstddef>

namespace silenced {

// The memory that this process occupies.
std::size_t ResidentBytes();

// Three quarters of the memory that the machine, this process's cgroup or its limits allow.
std::size_t DefaultMemoryBudget();

}  // namespace silenced
