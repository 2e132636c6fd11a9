// Each gene's ranks within each batch. Ranks across batches would not do: centring moves the tied
// zeros of each batch to another value, and every sparse gene would then mirror the batches.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "core/methods/standardised.h"

namespace silenced {

// The experiments of each batch.
using BatchMembers = std::vector<std::vector<std::uint32_t>>;
BatchMembers MembersOfBatches(const Problem& problem);

// Of the `total` values of its batch, `below` are smaller and `equal` the same, itself included.
struct BatchRank {
  std::uint32_t below;
  std::uint32_t equal;
  std::uint32_t total;

  // The middle of its ties, between 0 and 1.
  double quantile() const { return (below + 0.5 * equal) / total; }
};

// Hands over one rank for each experiment, for each column of `data`, from several threads.
void RankColumns(const Standardised& data, const BatchMembers& batches, Run& run, double share,
                 const std::function<void(std::size_t column, std::span<const BatchRank>)>& take);

// Leaves centred ranks of unit length, whose dot products are Spearman's correlations.
void ReplaceByRanks(Standardised& data, const BatchMembers& batches, Run& run, double share);

}  // namespace silenced
