// Least-angle regression (Efron et al., 2004) from co-moments, for its order of entry alone.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace silenced {

// The co-moments must be of columns no longer than 1. One object serves one thread.
class Lars {
 public:
  // An entry is twice the predictor's index, plus 1 if it enters with a negative coefficient.
  using Entry = std::uint32_t;
  // Fills the steps after the response is explained, or no predictor is left.
  static constexpr Entry kNoEntry = ~Entry{0};

  // `gram` is the predictors' square of co-moments. The path is that of the predictors divided by
  // their `penalties`, which are positive. Both must outlive the object.
  Lars(const double* gram, std::span<const double> penalties, std::size_t steps);

  // `response` holds a co-moment with each predictor. The predictor `excluded`, if there is one
  // of that index, never enters. Writes one entry for each step.
  void Trace(const double* response, std::size_t excluded, Entry* entries);

 private:
  const double* gram_;
  std::span<const double> penalties_;
  std::size_t steps_;
  std::vector<double> scratch_;
};

}  // namespace silenced
