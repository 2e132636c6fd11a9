// The co-moments of each half of the experiments, for the price of one half.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/methods/standardised.h"
#include "core/silencing/dense.h"

namespace silenced {

// Of the regulators with each other and with a block of genes, centred within the half.
class HalfMoments {
 public:
  // `whole` holds the correlations of `data`. The block is its columns from `first` up to `end`.
  HalfMoments(const Standardised& data, const PairMatrix& whole, std::size_t first,
              std::size_t end);
  // The most that an object holds, for a block of that many genes.
  static std::size_t Bytes(const Standardised& data, std::size_t block);

  // `half` lists experiments() / 2 experiments. Throws if the run is cancelled.
  void Measure(std::span<const std::uint32_t> half, Run& run);
  // Moves on to the experiments that Measure left out.
  void SwitchToRest();

  // The regulators' square.
  const double* gram() const { return moments_.data(); }
  // With each regulator, of a regulator or a column of the block.
  const double* Of(std::size_t column) const {
    return gram() + (column < data_.regulators() ? column : column - skipped_) * data_.regulators();
  }

 private:
  std::size_t ColumnOf(std::size_t row) const {
    return row < data_.regulators() ? row : row + skipped_;
  }

  const Standardised& data_;
  const PairMatrix& whole_;
  // The columns between the regulators and the block, which have no row.
  std::size_t skipped_;
  std::size_t rows_;
  std::size_t half_;
  std::vector<double> sums_;
  Buffer values_;
  Buffer moments_;
};

}  // namespace silenced
