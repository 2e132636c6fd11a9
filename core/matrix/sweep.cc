#include "core/matrix/sweep.h"

#include <algorithm>

#include "core/data/parallel.h"
#include "core/matrix/kernels.h"

namespace silenced {

Buffer PackLeft(const double* columns, std::size_t rows, std::size_t rank) {
  Buffer left(rows * rank);
  ParallelFor(rows / kTile, rows * rank, [&](std::size_t band) {
    for (std::size_t k = 0; k < rank; ++k) {
      std::copy_n(columns + k * rows + band * kTile, kTile,
                  left.data() + (band * rank + k) * kTile);
    }
  });
  return left;
}

void Sweep(TiledMatrix& matrix, const LowRank& change, const TileVisitor& visit) {
  const Shape& shape = matrix.shape();
  const std::size_t strip = change.rank * kTile;
  ParallelFor(shape.panels, shape.cells() * (change.rank / 8 + 1), [&](std::size_t index) {
    // Tall panels first, so that the threads finish together.
    const std::size_t panel = shape.panels - 1 - index;
    Buffer right(strip);
    if (change.rank > 0) change.right(panel, right.data());
    for (std::size_t band = 0; band < shape.Height(panel); ++band) {
      double* tile = matrix.Tile(band, panel);
      MultiplyAdd(Transposed(change.left.data() + band * strip), right.data(), kTile, change.rank,
                  tile);
      if (visit) visit(band, panel, tile);
    }
  });
}

std::vector<double> DiagonalAfter(const TiledMatrix& matrix, const LowRank& change) {
  std::vector<double> diagonal(matrix.shape().rows());
  const std::size_t strip = change.rank * kTile;
  ParallelFor(matrix.shape().bands, diagonal.size() * change.rank, [&](std::size_t band) {
    Buffer right(strip);
    if (change.rank > 0) change.right(band, right.data());
    const double* left = change.left.data() + band * strip;
    double* out = &diagonal[band * kTile];
    for (std::size_t i = 0; i < kTile; ++i) out[i] = matrix.Tile(band, band)[i * kTile + i];
    for (std::size_t row = 0; row < strip; row += kTile) {
      for (std::size_t i = 0; i < kTile; ++i) out[i] += left[row + i] * right.data()[row + i];
    }
  });
  return diagonal;
}

void AddProjection(const TiledMatrix& matrix, std::size_t panel, const double* u, std::size_t count,
                   double* strip) {
  if (count == 0) return;
  const Shape& shape = matrix.shape();
  alignas(64) double mirrored[kTileCells];
  for (std::size_t band = 0; band < shape.bands; ++band) {
    const bool stored = band < shape.Height(panel);
    if (!stored) Transpose(matrix.Tile(panel, band), mirrored);
    MultiplyAdd({u + band * kTile, shape.rows(), 1}, stored ? matrix.Tile(band, panel) : mirrored,
                count, kTile, strip);
  }
}

void PackPanel(std::span<const Factor> factors, std::size_t panel, double* strip) {
  for (const Factor& factor : factors) {
    strip = std::copy_n(factor.values->data() + panel * kTile, kTile, strip);
  }
}

void AddFactors(TiledMatrix& matrix, std::span<const Factor> factors) {
  // Deep enough to hide the memory traffic, and shallow enough for the left side to stay cached.
  constexpr std::size_t kBlock = 256;
  for (std::size_t first = 0; first < factors.size(); first += kBlock) {
    const auto block = factors.subspan(first, std::min(kBlock, factors.size() - first));
    LowRank change{
        .rank = block.size(),
        .left = Buffer(matrix.shape().rows() * block.size()),
        .right = [&](std::size_t panel, double* strip) { PackPanel(block, panel, strip); }};
    double* left = change.left.data();
    for (std::size_t band = 0; band < matrix.shape().bands; ++band) {
      for (const Factor& factor : block) {
        const double* values = factor.values->data() + band * kTile;
        for (std::size_t i = 0; i < kTile; ++i) *left++ = factor.sign * values[i];
      }
    }
    Sweep(matrix, change);
  }
}

}  // namespace silenced
