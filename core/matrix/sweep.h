// Passes over a tiled matrix. Memory traffic is the limit, so one pass both changes the matrix and
// shows each finished tile to a visitor while it is in the cache.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "core/matrix/tiled_matrix.h"

namespace silenced {

// The change x += left * right, of any rank.
struct LowRank {
  std::size_t rank = 0;
  // For each band, its rows of `left`, transposed into a strip of `rank` rows.
  Buffer left;
  // Writes one panel of `right` as a strip of `rank` rows. It is called before that panel changes,
  // from several threads.
  std::function<void(std::size_t panel, double* strip)> right;
};

// Packs the rows x rank matrix at `columns`, which is column-major, as LowRank::left.
Buffer PackLeft(const double* columns, std::size_t rows, std::size_t rank);

// Called from several threads, but for one panel from only one, in order of bands.
using TileVisitor = std::function<void(std::size_t band, std::size_t panel, const double* tile)>;

void Sweep(TiledMatrix& matrix, const LowRank& change, const TileVisitor& visit = {});

// The diagonal that the sweep would leave.
std::vector<double> DiagonalAfter(const TiledMatrix& matrix, const LowRank& change);

// strip += u^T * (one whole panel), where the rows x count matrix at `u` is column-major.
void AddProjection(const TiledMatrix& matrix, std::size_t panel, const double* u, std::size_t count,
                   double* strip);

// The term sign * v v^T of a symmetric matrix, of which a tiled one holds the first rows.
struct Factor {
  double sign = 1;
  // One for each column.
  std::shared_ptr<const std::vector<double>> values;
};

// Writes the factors' values in one panel as a strip, one row each.
void PackPanel(std::span<const Factor> factors, std::size_t panel, double* strip);

void AddFactors(TiledMatrix& matrix, std::span<const Factor> factors);

}  // namespace silenced
