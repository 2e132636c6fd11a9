#include "core/association/information.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <vector>

#include "core/data/parallel.h"
#include "core/matrix/kernels.h"
#include "core/matrix/product.h"

namespace silenced {
namespace {

// Each bin of a gene is a set of experiments, one bit each, so that a joint count is the population
// count of an intersection. The words of kTile genes lie abreast, as vector lanes.
struct BinSets {
  std::size_t bins;
  std::size_t words;
  // By panel of genes, bin, word and gene.
  std::vector<std::uint32_t> bits;
  // By count c: -p log p for p = c / experiments.
  std::vector<double> terms;
  std::vector<double> entropies;

  std::size_t Offset(std::size_t gene) const {
    return gene / kTile * bins * words * kTile + gene % kTile;
  }
};

constexpr std::size_t kWordBits = 32;

BinSets CutIntoBins(const Standardised& data, const BatchMembers& batches, std::size_t bins,
                    Run& run, double share) {
  const std::size_t experiments = data.experiments();
  BinSets sets{bins, (experiments + kWordBits - 1) / kWordBits};
  const std::size_t size = TilesFor(data.genes().size()) * kTile * bins * sets.words;
  run.Reserve(size * sizeof(std::uint32_t), "the binned experiments");
  sets.bits.resize(size);
  sets.entropies.resize(data.genes().size());
  sets.terms.resize(experiments + 1);
  for (std::size_t count = 1; count < experiments; ++count) {
    const double p = static_cast<double>(count) / static_cast<double>(experiments);
    sets.terms[count] = -p * std::log(p);
  }
  RankColumns(data, batches, run, share, [&](std::size_t gene, std::span<const BatchRank> ranks) {
    std::uint32_t* own = &sets.bits[sets.Offset(gene)];
    std::array<std::size_t, kMostBins> counts{};
    for (std::size_t i = 0; i < experiments; ++i) {
      const auto [below, equal, total] = ranks[i];
      // Else the zeros of a sparse gene would fall into another bin in each batch.
      const std::size_t bin =
          below == 0 ? 0 : bins * (std::size_t{2} * below + equal) / (std::size_t{2} * total);
      own[(bin * sets.words + i / kWordBits) * kTile] |= 1U << i % kWordBits;
      ++counts[bin];
    }
    for (const std::size_t count : counts) sets.entropies[gene] += sets.terms[count];
  });
  return sets;
}

using PanelSums = std::array<double, kTile>;

// The joint entropies of one gene with those of a panel.
[[gnu::always_inline]] inline PanelSums JointEntropies(const BinSets& sets, std::size_t gene,
                                                       std::size_t panel) {
  const std::size_t length = sets.words * kTile;
  const double* terms = sets.terms.data();
  PanelSums sums{};
  for (std::size_t bin = 0; bin < sets.bins; ++bin) {
    const std::uint32_t* others = &sets.bits[sets.Offset(panel * kTile) + bin * length];
    for (std::size_t own_bin = 0; own_bin < sets.bins; ++own_bin) {
      const std::uint32_t* own = &sets.bits[sets.Offset(gene) + own_bin * length];
      std::array<int, kTile> counts{};
      for (std::size_t at = 0; at < length; at += kTile) {
        for (std::size_t i = 0; i < kTile; ++i)
          counts[i] += std::popcount(own[at] & others[at + i]);
      }
      for (std::size_t i = 0; i < kTile; ++i) sums[i] += terms[counts[i]];
    }
  }
  return sums;
}

// No level of x86-64 includes the population count of vectors, so VECTORISED cannot choose it.
[[gnu::target("avx512f,avx512vl,avx512vpopcntdq")]] PanelSums JointEntropiesByVectors(
    const BinSets& sets, std::size_t gene, std::size_t panel) {
  return JointEntropies(sets, gene, panel);
}

VECTORISED PanelSums JointEntropiesByWords(const BinSets& sets, std::size_t gene,
                                           std::size_t panel) {
  return JointEntropies(sets, gene, panel);
}

PairMatrix Inform(const Standardised& data, const BatchMembers& batches, std::size_t bins,
                  bool normalise, Run& run, double share) {
  // What rounding leaves of independent genes.
  constexpr double kNothing = 1e-13;
  PairMatrix matrix(data.genes(), data.regulators(), run);
  const BinSets sets = CutIntoBins(data, batches, bins, run, share / 5);
  const bool wide = __builtin_cpu_supports("avx512vpopcntdq") && __builtin_cpu_supports("avx512vl");
  const auto joint_entropies = wide ? JointEntropiesByVectors : JointEntropiesByWords;
  const std::size_t bands = TilesFor(matrix.rows());
  ParallelFor(bands, matrix.cells().size() * bins * bins, [&](std::size_t band) {
    const std::size_t end = std::min(matrix.rows(), (band + 1) * kTile);
    const std::size_t columns = std::min(end, matrix.regulators());
    for (std::size_t first = 0; first < columns; first += kTile) {
      run.Advance(0);
      for (std::size_t i = band * kTile; i < end; ++i) {
        const PanelSums joint = joint_entropies(sets, i, first / kTile);
        for (std::size_t j = first; j < std::min(columns, first + kTile); ++j) {
          const double shared = sets.entropies[i] + sets.entropies[j] - joint[j - first];
          const double unit = normalise ? std::sqrt(sets.entropies[i] * sets.entropies[j]) : 1;
          matrix.Row(i)[j] = shared > kNothing ? shared / unit : 0;
        }
      }
    }
    run.Advance(share * 4 / 5 / static_cast<double>(bands));
  });
  MirrorLower(matrix.cells().data(), matrix.regulators());
  return matrix;
}

}  // namespace

std::size_t DefaultBins(std::size_t experiments) {
  return std::clamp<std::size_t>(std::lround(std::cbrt(experiments)), 2, 16);
}

PairMatrix MutualInformation(const Standardised& data, const BatchMembers& batches,
                             std::size_t bins, Run& run, double share) {
  return Inform(data, batches, bins, false, run, share);
}

PairMatrix NormalisedInformation(const Standardised& data, const BatchMembers& batches,
                                 std::size_t bins, Run& run, double share) {
  return Inform(data, batches, bins, true, run, share);
}

}  // namespace silenced
