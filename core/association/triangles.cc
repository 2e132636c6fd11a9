#include "core/association/triangles.h"

#include <algorithm>
#include <cstdint>
#include <vector>

#include "core/data/parallel.h"
#include "core/matrix/kernels.h"
#include "core/matrix/product.h"

namespace silenced {
namespace {

// Whether both rows exceed `bar` in some column. Most pairs show it within the first few.
[[gnu::always_inline]] inline bool HasDetour(const double* one, const double* other,
                                             std::size_t size, double bar) {
  constexpr std::size_t kStride = 32;
  std::size_t k = 0;
  for (; k + kStride <= size; k += kStride) {
    std::int64_t found = 0;
#pragma omp simd reduction(| : found)
    for (std::size_t i = k; i < k + kStride; ++i) found |= std::min(one[i], other[i]) > bar ? 1 : 0;
    if (found != 0) return true;
  }
  for (; k < size; ++k) {
    if (std::min(one[k], other[k]) > bar) return true;
  }
  return false;
}

// Adds the indices of the cells that stay, of one tile-high band and below the diagonal. Each
// regulator's row serves the whole band while it is in the cache.
VECTORISED void FindDirect(const PairMatrix& information, std::size_t first, double tolerance,
                           std::vector<double>& kept) {
  // Equal information, summed in another order, must stay a tie.
  constexpr double kTie = 1e-12;
  const std::size_t regulators = information.regulators();
  const std::size_t end = std::min(information.rows(), first + kTile);
  const double stretch = 1 / (1 - tolerance);
  for (std::size_t j = 0; j < std::min(end, regulators); ++j) {
    for (std::size_t i = std::max(first, j + 1); i < end; ++i) {
      const double* row = information.Row(i).data();
      if (row[j] > 0 &&
          !HasDetour(row, information.Row(j).data(), regulators, row[j] * stretch + kTie)) {
        kept.push_back(static_cast<double>(i * regulators + j));
      }
    }
  }
}

}  // namespace

void DropWeakestOfTriangles(PairMatrix& information, double tolerance, Run& run, double share) {
  constexpr std::size_t kPieceRows = 4 * kTile;
  const std::size_t genes = information.rows();
  const std::size_t regulators = information.regulators();
  run.Reserve(genes * regulators / 8 + ThreadCount() * kPieceRows * regulators * sizeof(double),
              "the search for triangles");
  for (std::size_t i = 0; i < regulators; ++i) information.Row(i)[i] = 0;

  std::vector<bool> stays(genes * regulators);
  const auto compute = [&](std::size_t piece) {
    std::vector<double> kept;
    const std::size_t end = std::min(genes, (piece + 1) * kPieceRows);
    for (std::size_t first = piece * kPieceRows; first < end; first += kTile) {
      run.Advance(0);
      FindDirect(information, first, tolerance, kept);
    }
    return kept;
  };
  const auto use = [&](std::size_t /*piece*/, std::span<const double> kept) {
    for (const double cell : kept) stays.at(static_cast<std::size_t>(cell)) = true;
  };
  run.ForEachPiece({(genes + kPieceRows - 1) / kPieceRows, share, compute, use});

  ParallelFor(genes, stays.size(), [&](std::size_t i) {
    const std::span<double> row = information.Row(i);
    for (std::size_t j = 0; j < std::min(i, regulators); ++j) {
      if (!stays[i * regulators + j]) row[j] = 0;
    }
  });
  MirrorLower(information.cells().data(), regulators);
}

}  // namespace silenced
