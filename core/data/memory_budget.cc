#include "core/data/memory_budget.h"

#include <fmt/core.h>

#include "core/data/text.h"

namespace silenced {

Reservation::~Reservation() {
  const std::lock_guard lock(budget_.mutex_);
  budget_.reserved_ -= bytes_;
}

std::size_t Reservation::available() const {
  const std::lock_guard lock(budget_.mutex_);
  return budget_.total_ - budget_.reserved_ + bytes_;
}

void Reservation::Resize(std::size_t bytes, std::string_view what, std::string_view remedy) {
  const std::lock_guard lock(budget_.mutex_);
  const std::size_t others = budget_.reserved_ - bytes_;
  if (bytes > budget_.total_ - others) {
    throw OverBudget(
        fmt::format("{} needs {} of memory, but the memory budget of {} has {} left; {}", what,
                    Bytes(bytes), Bytes(budget_.total_), Bytes(budget_.total_ - others), remedy));
  }
  budget_.reserved_ = others + bytes;
  bytes_ = bytes;
}

}  // namespace silenced
