#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/matrix/tiled_matrix.h"
#include "core/methods/method.h"

namespace silenced {

// A problem as one dense matrix, prepared as for the live estimator: each gene centred within its
// batch, a missing value at that mean, and genes that do not vary left out. Each gene then has unit
// length, so the dot product of two is their correlation.
class Standardised {
 public:
  // Reserves its memory from the run.
  Standardised(const Problem& problem, Run& run);

  std::size_t experiments() const { return experiments_; }
  // The panel indices of the genes that vary: the regulators first, each part ascending.
  const std::vector<std::uint32_t>& genes() const { return genes_; }
  std::size_t regulators() const { return regulators_; }

  // Column-major, experiments x genes().size(), so the regulators' columns come first.
  const double* data() const { return values_.data(); }
  double* data() { return values_.data(); }
  std::span<const double> Column(std::size_t column) const {
    return {data() + column * experiments_, experiments_};
  }

 private:
  std::size_t experiments_;
  std::vector<std::uint32_t> genes_;
  std::size_t regulators_ = 0;
  Buffer values_;
};

}  // namespace silenced
