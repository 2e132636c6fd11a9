#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "core/silencing/solve.h"

namespace silenced {

// Each regulator's ridge: a prior worth two experiments for every varying regulator. The solution
// holds it rounded to a power of 2^(1/4), so that one more experiment moves only a few.
class Ridge {
 public:
  Ridge() = default;
  // For a cold solve. Takes each row's variance; zero leaves the row out.
  explicit Ridge(std::span<const double> variances);

  // Moves to new variances. Returns the steps that a warm solve must take, or nothing if the
  // varying rows have changed or a ridge has ranged so far that digits would be lost.
  std::optional<std::vector<RidgeStep>> MoveTo(std::span<const double> variances);

  const std::vector<double>& exact() const { return exact_; }
  const std::vector<double>& held() const { return held_; }
  // The number of rows that vary.
  std::size_t active() const { return active_; }

 private:
  std::vector<double> exact_;
  std::vector<double> held_;
  // Of `held_`, since the cold solve.
  std::vector<double> lowest_;
  std::vector<double> highest_;
  std::size_t active_ = 0;
};

}  // namespace silenced
