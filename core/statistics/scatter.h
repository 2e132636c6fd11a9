#pragma once

#include <cstddef>
#include <vector>

#include "core/matrix/sweep.h"

namespace silenced {

// A running sum of factors, regulators x genes: the dense part plus those still pending. There is
// no dense part until the factors would take about as much memory. Until then they are what
// the dual solve needs; afterwards they are folded in by the block.
class Scatter {
 public:
  explicit Scatter(Shape shape) : shape_(shape) {}

  // The most factors that are kept in place of a dense part. With few regulators among many genes,
  // the dual solve stays the cheaper one for longer.
  static std::size_t MostFactors(const Shape& shape) {
    return shape.cells() / shape.columns() * (shape.panels >= 8 * shape.bands ? 3 : 2) / 2;
  }

  void Add(Factor factor);

  // Folds early if a block is nearly due, so that no refresh has to. For idle moments.
  void Tidy();

  // Leaves nothing pending, and returns the dense part.
  TiledMatrix& Fold();

  const TiledMatrix& dense() const { return dense_; }
  const std::vector<Factor>& pending() const { return pending_; }

 private:
  Shape shape_;
  TiledMatrix dense_;
  std::vector<Factor> pending_;
};

}  // namespace silenced
