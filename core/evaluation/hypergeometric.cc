#include "core/evaluation/hypergeometric.h"

#include <algorithm>
#include <cmath>

namespace silenced {

Hypergeometric::Hypergeometric(std::size_t universe)
    : universe_(universe), log_factorials_(universe + 1) {
  long double sum = 0;
  for (std::size_t n = 2; n <= universe; ++n) {
    log_factorials_[n] = static_cast<double>(sum += std::log(static_cast<long double>(n)));
  }
}

double Hypergeometric::AtLeast(std::size_t hits, std::size_t drawn, std::size_t marked) const {
  const std::size_t unmarked = universe_ - marked;
  if (hits == 0 || drawn - hits == unmarked) return 1;
  // Sums the tail that leads away from the mean, whose terms only shrink.
  const bool upper = hits * universe_ > drawn * marked;
  const std::size_t start = upper ? hits : hits - 1;
  double term = std::exp(LogChoose(marked, start) + LogChoose(unmarked, drawn - start) -
                         LogChoose(universe_, drawn));
  // The two by two table: each step takes one from a and b, and adds one to c and d.
  const auto both = static_cast<double>(start);
  const auto neither = static_cast<double>(unmarked - (drawn - start));
  const auto only_marked = static_cast<double>(marked - start);
  const auto only_drawn = static_cast<double>(drawn - start);
  double a = upper ? only_marked : both;
  double b = upper ? only_drawn : neither;
  double c = upper ? both : only_marked;
  double d = upper ? neither : only_drawn;
  double sum = 0;
  while (term > sum * 1e-17) {
    sum += term;
    term *= a-- * b-- / (++c * ++d);
  }
  return std::clamp(upper ? sum : 1 - sum, 0.0, 1.0);
}

}  // namespace silenced
