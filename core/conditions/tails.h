// P-values and false discovery rates from the statistics of all pairs, real and permuted.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace silenced {

// The largest statistic, and then a histogram. A statistic is at least 0, or NaN if not tested.
std::vector<double> TallyStatistics(std::span<const double> statistics);

class Tails {
 public:
  // Each takes a result of TallyStatistics. The order does not matter.
  void AddPermuted(std::span<const double> tally);
  // After all permutations.
  void SetReal(std::span<const double> tally);

  // The share of all statistics that reach this one, the real ones included. Pooling the pairs
  // resolves it to 1 / (pairs * splits), which a correction for that many pairs needs.
  double P(double statistic) const;
  // Benjamini and Hochberg's adjustment of it, but at least `overall`. So conditions that are alike
  // give a discovery no more often than the rate says, however the pairs depend on each other.
  double Rate(double statistic) const;
  // The share of the splits whose largest statistic reaches the real one's.
  double overall() const { return overall_; }

  std::size_t tested() const { return static_cast<std::size_t>(real_.front()); }
  std::size_t Discoveries(double rate) const;

 private:
  std::vector<double> largest_;
  // By bin. SetReal makes the counts cumulative, from above.
  std::vector<double> all_;
  std::vector<double> real_;
  std::vector<double> rates_;
  double overall_ = 1;
};

}  // namespace silenced
