// Two conditions' experiments, and other splits of them that are as likely if the two differ only
// in their means.
//
// A cell is one condition's part of one batch. Experiments of two cells are never centred together,
// since a difference of means would pass for correlation. Values are never altered, so ties, zeros
// and outliers are the same in every split.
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
  // outlive this, and this the problems that it gives. It takes the memory of an Expression.
  Splits(const Problem& both, std::size_t first_count, std::uint64_t seed);

  std::array<Problem, 2> Conditions() const;
  // Split 0 has the conditions as its sides, but is centred in groups like those of the permuted
  // splits, so that it has no more degrees of freedom than they do. Thread-safe.
  std::array<Problem, 2> Split(std::size_t index) const;

  bool VariesInBoth(std::size_t gene) const { return varies_[gene] != 0; }
  // Sentences on what is exchanged.
  const std::vector<std::string>& notes() const { return notes_; }

 private:
  struct Cell {
    std::size_t side = 0;
    ExperimentRows rows;
  };
  using CellList = std::vector<std::size_t>;

  void FindVarying();
  void PlanShared(const std::vector<CellList>& batches);
  void PlanApart(const CellList& cells);
  // Those of each size that both conditions have.
  std::vector<CellList> BySize(const CellList& cells) const;
  CellList Chop(const CellList& cells);

  std::size_t first_count_;
  std::size_t experiments_;
  std::uint64_t seed_;
  Expression values_;
  std::vector<char> varies_;
  std::vector<Cell> cells_;
  // Each lists cells that exchange single experiments, or that change sides whole.
  std::vector<CellList> mixing_;
  std::vector<CellList> whole_;
  std::vector<std::string> notes_;
};

}  // namespace silenced
