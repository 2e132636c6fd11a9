// Two conditions' experiments, and other splits of them that are as likely if the two differ only
// in their means.
//
// A cell is one condition's part of one batch. Exchanging raw experiments would turn a difference
// of means into correlation, and exchanging deviations from the mean would ignore that a cell's
// sum to zero. So a cell of n is rotated into its mean and n - 1 uncorrelated contrasts, contrasts
// are exchanged, and each cell is rotated back.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "core/resampling/expression.h"

namespace silenced {

class Splits {
 public:
  // Its first `first_count` experiments are one condition, and the rest the other. The problem must
  // outlive this.
  Splits(const Problem& both, std::size_t first_count);
  // For this, and for each split that is in use.
  static std::size_t Bytes(const Problem& both) { return 2 * Expression::Bytes(both); }
  static std::size_t SplitBytes(const Problem& both) { return Expression::Bytes(both); }

  // Both read from this object. Thread-safe.
  std::array<Problem, 2> Real() const;
  std::array<Problem, 2> Permuted(PortableRandom random) const;

  bool VariesInBoth(std::size_t gene) const;
  // Sentences on what is exchanged.
  std::vector<std::string> Describe() const;

 private:
  struct Cell {
    std::size_t side = 0;
    // The last row has no contrast.
    ExperimentRows rows;
  };

  void Rotate(Cell& cell);
  void Stratify(const std::vector<std::array<std::size_t, 2>>& batches);
  Problem Unlabelled(const std::vector<std::size_t>& cells) const;
  const double* Rotated(std::size_t row) const { return &rotated_[row * genes_]; }

  const Problem& both_;
  std::size_t genes_;
  Expression values_;
  std::vector<Cell> cells_;
  // By row: its contrast, or for a cell's last row the cell's mean.
  std::vector<double> rotated_;
  // For each side, by gene: the centred and the raw sum of squares.
  std::array<std::vector<double>, 2> squares_;
  std::array<std::vector<double>, 2> raw_squares_;

  // Each lists cells that exchange contrasts.
  std::vector<std::vector<std::size_t>> strata_;
  // Cells that change sides whole.
  std::vector<std::size_t> whole_;
  std::size_t shared_batches_ = 0;
  std::size_t confounded_batches_ = 0;
};

}  // namespace silenced
