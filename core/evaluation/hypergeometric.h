#pragma once

#include <cstddef>
#include <vector>

namespace silenced {

// Draws without replacement from one universe.
class Hypergeometric {
 public:
  explicit Hypergeometric(std::size_t universe);

  // The chance that `drawn` items include at least `hits` of the `marked` ones. That many hits must
  // be possible.
  double AtLeast(std::size_t hits, std::size_t drawn, std::size_t marked) const;

 private:
  double LogChoose(std::size_t n, std::size_t k) const {
    return log_factorials_[n] - log_factorials_[k] - log_factorials_[n - k];
  }

  std::size_t universe_;
  std::vector<double> log_factorials_;
};

}  // namespace silenced
