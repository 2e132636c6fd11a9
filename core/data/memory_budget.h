#pragma once

#include <cstddef>
#include <mutex>
#include <string_view>

#include "core/data/error.h"

namespace silenced {

// The refusal of a reservation.
class OverBudget : public Error {
 public:
  explicit OverBudget(const std::string& message) : Error(ErrorCode::kTooLarge, message) {}
};

// The memory that all projects and exports share. Work reserves its part before it allocates.
// Thread-safe.
class MemoryBudget {
 public:
  explicit MemoryBudget(std::size_t bytes) : total_(bytes) {}

  std::size_t total() const { return total_; }

 private:
  friend class Reservation;

  std::mutex mutex_;
  std::size_t total_;
  std::size_t reserved_ = 0;
};

// A part of the budget, given back on destruction.
class Reservation {
 public:
  explicit Reservation(MemoryBudget& budget) : budget_(budget) {}
  Reservation(const Reservation&) = delete;
  Reservation& operator=(const Reservation&) = delete;
  ~Reservation();

  // If the budget cannot spare `bytes`, keeps the old size and throws a refusal that says that
  // `what` needs them, and then `remedy`.
  void Resize(std::size_t bytes, std::string_view what, std::string_view remedy);

  // The most that Resize would grant now.
  std::size_t available() const;

 private:
  MemoryBudget& budget_;
  std::size_t bytes_ = 0;
};

}  // namespace silenced
