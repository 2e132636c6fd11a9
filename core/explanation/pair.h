// Two genes' values across the experiments, and how much each experiment matters to them.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/data/transform.h"

namespace silenced {

// The regulator's, then the target's. NaN is missing.
using PairValues = std::array<double, 2>;

// What Study::Expand gives for two genes, without transforming the others.
PairValues PickPair(const Transform& transform, ValuesView values, std::size_t stored_genes,
                    std::array<std::uint32_t, 2> genes);

struct PairPoint {
  std::uint32_t batch = 0;
  PairValues values{};
  // Less the batch's mean; zero where missing.
  PairValues centred{};
  // The correlation less that of all other experiments, centred anew.
  double influence = 0;
};

// Fills in `centred` and `influence`, in O(points). Batches are numbered from zero.
void Weigh(std::span<PairPoint> points);

// Indices, the largest influence of either sign first. Points without any are left out.
std::vector<std::size_t> MostInfluential(std::span<const PairPoint> points, std::size_t most);

// At most `most` of `count` indices, ascending: those of `wanted`, and an even sample of the rest.
std::vector<std::size_t> Thinned(std::size_t count, std::size_t most,
                                 std::span<const std::size_t> wanted);

}  // namespace silenced
