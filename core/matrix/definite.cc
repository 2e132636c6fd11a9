#include "core/matrix/definite.h"

#include <algorithm>
#include <functional>

#include "core/data/parallel.h"
#include "core/matrix/cholesky.h"
#include "core/matrix/kernels.h"
#include "core/matrix/sweep.h"

namespace silenced {
namespace {

// Enough for arithmetic to outweigh memory traffic.
constexpr std::size_t kPivotBands = 2;

// Moves one tile, on either side of the diagonal, to `out`, and leaves zeros.
void TakeTile(TiledMatrix& matrix, std::size_t band, std::size_t panel, double* out) {
  double* tile = matrix.Tile(std::min(band, panel), std::max(band, panel));
  if (band <= panel) {
    std::copy_n(tile, kTileCells, out);
  } else {
    Transpose(tile, out);
  }
  std::fill_n(tile, kTileCells, 0);
}

// The sweep operator on the pivot block P = L L^T of these bands. Their rows R are taken out, with
// -I in place of P, and (L^-1 R)^T (L^-1 R) is subtracted from everything. That leaves the Schur
// complement outside the bands, P^-1 R within them, and -P^-1 in the block.
bool SweepPivots(TiledMatrix& matrix, std::size_t first, std::size_t bands, Buffer& solved) {
  const Shape& shape = matrix.shape();
  const std::size_t rank = bands * kTile;
  const std::size_t strip = rank * kTile;
  Buffer factor(rank * rank);
  for (std::size_t j = 0; j < rank; ++j) {
    for (std::size_t i = j; i < rank; ++i) {
      factor.data()[j * rank + i] = matrix(first * kTile + j, first * kTile + i);
    }
  }
  if (!InvertCholeskyFactor(factor.data(), rank)) return false;

  ParallelFor(shape.panels, shape.columns() * rank * 8, [&](std::size_t panel) {
    Buffer rows(strip);
    if (panel < first || panel >= first + bands) {
      for (std::size_t i = 0; i < bands; ++i) {
        TakeTile(matrix, first + i, panel, rows.data() + i * kTileCells);
      }
    } else {
      std::fill_n(matrix.Tile(first, panel), (panel - first + 1) * kTileCells, 0);
      double* own = rows.data() + (panel - first) * kTileCells;
      for (std::size_t i = 0; i < kTile; ++i) own[i * kTile + i] = -1;
    }
    double* out = solved.data() + panel * strip;
    std::fill_n(out, strip, 0);
    for (std::size_t i = 0; i < bands; ++i) {
      MultiplyAdd({factor.data() + i * kTile, 1, rank}, rows.data(), kTile, (i + 1) * kTile,
                  out + i * kTileCells);
    }
  });

  LowRank change{.rank = rank,
                 .left = Buffer(shape.bands * strip),
                 .right = [&](std::size_t panel, double* out) {
                   std::copy_n(solved.data() + panel * strip, strip, out);
                 }};
  std::transform(solved.data(), solved.data() + change.left.size(), change.left.data(),
                 std::negate());
  Sweep(matrix, change);
  return true;
}

}  // namespace

bool SolveDefinite(TiledMatrix& matrix) {
  const Shape& shape = matrix.shape();
  Buffer solved(shape.panels * kPivotBands * kTileCells);
  for (std::size_t first = 0; first < shape.bands; first += kPivotBands) {
    if (!SweepPivots(matrix, first, std::min(kPivotBands, shape.bands - first), solved))
      return false;
  }
  ParallelFor(shape.bands, shape.rows() * shape.rows(), [&](std::size_t panel) {
    double* cells = matrix.Tile(0, panel);
    std::transform(cells, cells + shape.Height(panel) * kTileCells, cells, std::negate());
  });
  return true;
}

}  // namespace silenced
