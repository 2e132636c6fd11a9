// Which experiments may stand in for each other, and the random draws that follow from it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/data/random.h"
#include "core/methods/problem.h"

namespace silenced {

// Indices of experiments.
using ExperimentRows = std::vector<std::uint32_t>;

// Where there are many small batches, each is drawn whole: its experiments only have a meaning
// beside each other. Every other batch keeps its size, and its experiments are drawn one by one,
// since a draw among a few batches would often lose much of the data.
class Design {
 public:
  explicit Design(const Problem& problem);

  const std::vector<ExperimentRows>& batches() const { return batches_; }
  std::size_t whole_batches() const { return whole_.size(); }
  // The whole batches, and the experiments of the others.
  std::size_t units() const;

  // With replacement, ascending, and never just one experiment of each batch. Some batch must have
  // two.
  ExperimentRows Resample(PortableRandom random) const;
  // Each experiment's fold. The folds share the whole batches evenly, and each other batch.
  std::vector<std::uint32_t> Deal(std::size_t folds, PortableRandom random) const;

 private:
  std::vector<ExperimentRows> batches_;
  std::vector<std::size_t> whole_;
  std::vector<std::size_t> split_;
  std::size_t experiments_;
};

}  // namespace silenced
