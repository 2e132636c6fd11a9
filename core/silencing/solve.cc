#include "core/silencing/solve.h"

#include <Eigen/Core>
#include <Eigen/LU>
#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>
#include <vector>

#include "core/data/error.h"
#include "core/data/parallel.h"
#include "core/matrix/definite.h"
#include "core/matrix/inverse.h"
#include "core/matrix/kernels.h"
#include "core/matrix/threads.h"

namespace silenced {
namespace {

using Eigen::Index;
using Matrix = Eigen::MatrixXd;

Index Signed(std::size_t count) { return static_cast<Index>(count); }

// The regulators' part of each factor, as columns.
Matrix Heads(std::span<const Factor> factors, std::size_t rows) {
  Matrix heads(rows, factors.size());
  for (std::size_t k = 0; k < factors.size(); ++k) {
    std::copy_n(factors[k].values->data(), rows, heads.col(Signed(k)).data());
  }
  return heads;
}

// Given W = K U and the capacitance C = diag(signs) + U^T W, the change is W C^-1 times -W^T in
// K's columns and times `residual` = V^T - U^T X in the others.
LowRank Woodbury(const Matrix& w, const Matrix& capacitance,
                 std::function<void(std::size_t, double*)> residual) {
  const std::size_t rows = w.rows();
  const std::size_t rank = w.cols();
  // Removals make C indefinite, so it takes pivoted LU and not Cholesky.
  const Matrix inverse = capacitance.partialPivLu().inverse();
  const auto strips = std::make_shared<const Buffer>(PackLeft(w.data(), rows, rank));
  const std::size_t size = rank * kTile;

  LowRank change{.rank = rank, .left = Buffer(rows * rank)};
  ParallelFor(rows / kTile, rows * rank * rank / 8, [&](std::size_t band) {
    MultiplyAdd({inverse.data(), rank, 1}, strips->data() + band * size, rank, rank,
                change.left.data() + band * size);
  });
  change.right = [=, residual = std::move(residual)](std::size_t panel, double* strip) {
    if (panel >= rows / kTile) return residual(panel, strip);
    std::transform(strips->data() + panel * size, strips->data() + (panel + 1) * size, strip,
                   std::negate());
  };
  return change;
}

void SolveOrThrow(TiledMatrix& matrix) {
  if (!SolveDefinite(matrix))
    throw Error(ErrorCode::kInternal, "a matrix is not positive definite");
}

// Zeros the rows and columns of the regulators that have no ridge.
void LeaveOut(TiledMatrix& matrix, std::span<const double> ridge) {
  const Shape& shape = matrix.shape();
  std::vector<std::size_t> unused;
  for (std::size_t row = 0; row < ridge.size(); ++row) {
    if (ridge[row] == 0) unused.push_back(row);
  }
  ParallelFor(shape.panels, unused.size() * shape.columns(), [&](std::size_t panel) {
    double* cells = matrix.Tile(0, panel);
    const std::size_t height = shape.Height(panel) * kTile;
    for (const std::size_t row : unused) {
      if (row < height) std::fill_n(cells + row * kTile, kTile, 0);
      if (row / kTile != panel) continue;
      for (std::size_t i = 0; i < height; ++i) cells[i * kTile + row % kTile] = 0;
    }
  });
}

// The dual's [C | W^T], where W = diag(inverse_ridge) U and C = diag(signs) + U^T W. C is padded to
// whole tiles with the identity.
TiledMatrix DualSystem(std::span<const Factor> factors, std::span<const double> inverse_ridge) {
  const std::size_t blocks = TilesFor(factors.size());
  const std::size_t bands = inverse_ridge.size() / kTile;
  TiledMatrix system({blocks, blocks + bands});
  ParallelFor(bands, system.shape().cells(), [&](std::size_t band) {
    double* strip = system.Tile(0, blocks + band);
    PackPanel(factors, band, strip);
    for (std::size_t i = 0; i < factors.size() * kTile; ++i) {
      strip[i] *= inverse_ridge[band * kTile + i % kTile];
    }
  });
  ParallelFor(blocks, system.shape().cells() * blocks, [&](std::size_t index) {
    const std::size_t block = blocks - 1 - index;
    const std::size_t first = block * kTile;
    const auto own = factors.subspan(first, std::min(kTile, factors.size() - first));
    Buffer heads(2 * kTileCells);
    for (std::size_t band = 0; band < bands; ++band) {
      PackPanel(own, band, heads.data());
      Transpose(heads.data(), heads.data() + kTileCells);
      MultiplyAdd(AsIs(system.Tile(0, blocks + band)), heads.data() + kTileCells, first + kTile,
                  kTile, system.Tile(0, block));
    }
    for (std::size_t i = 0; i < kTile; ++i) {
      system(first + i, first + i) += i < own.size() ? own[i].sign : 1;
    }
  });
  return system;
}

// Removals make the dual's C indefinite, so that it takes pivoted LU.
void SolveIndefinite(TiledMatrix& system) {
  const Shape& shape = system.shape();
  const std::size_t order = shape.rows();
  std::vector<double> inverse(order * order);
  for (std::size_t i = 0; i < inverse.size(); ++i) inverse[i] = system(i / order, i % order);
  InvertSquare(inverse.data(), order);
  ParallelFor(shape.panels - shape.bands, shape.cells() * shape.bands, [&](std::size_t index) {
    double* strip = system.Tile(0, shape.bands + index);
    Buffer product(order * kTile);
    MultiplyAdd({inverse.data(), order, 1}, strip, order, order, product.data());
    std::copy_n(product.data(), product.size(), strip);
  });
}

}  // namespace

LowRank SolveWarm(const TiledMatrix& response, std::span<const Factor> factors,
                  std::span<const RidgeStep> steps) {
  const Shape& shape = response.shape();
  const std::size_t dense = factors.size();
  const std::size_t rank = dense + steps.size();
  if (rank == 0) return {};
  KeepBlasSerial();

  // U has a column for each factor, then for each step a unit vector of this length.
  const auto u = std::make_shared<const Matrix>(Heads(factors, shape.rows()));
  std::vector<std::pair<std::size_t, double>> units;
  for (const RidgeStep& step : steps)
    units.emplace_back(step.row, std::sqrt(std::abs(step.change)));

  // strip = U^T X, for one panel.
  const auto project = [&response, u, units, dense](std::size_t panel, double* strip) {
    std::fill_n(strip, dense * kTile, 0);
    AddProjection(response, panel, u->data(), dense, strip);
    strip += dense * kTile;
    for (const auto& [row, length] : units) {
      const Strided cells = response.View(row / kTile, panel);
      for (std::size_t i = 0; i < kTile; ++i) *strip++ = length * cells(row % kTile, i);
    }
  };

  Matrix w(shape.rows(), rank);
  ParallelFor(shape.bands, shape.rows() * shape.rows() * (dense + 1), [&](std::size_t band) {
    Buffer strip(rank * kTile);
    project(band, strip.data());
    w.middleRows<kTile>(Signed(band * kTile)) = Matrix::Map(strip.data(), kTile, Signed(rank));
  });

  Matrix capacitance(rank, rank);
  capacitance.topRows(Signed(dense)).noalias() = u->transpose() * w;
  for (std::size_t k = 0; k < rank; ++k) {
    if (k >= dense) {
      const auto& [row, length] = units[k - dense];
      capacitance.row(Signed(k)) = length * w.row(Signed(row));
    }
    capacitance(Signed(k), Signed(k)) +=
        k < dense ? factors[k].sign : std::copysign(1.0, steps[k - dense].change);
  }

  return Woodbury(w, capacitance, [project, factors, rank](std::size_t panel, double* strip) {
    project(panel, strip);
    std::transform(strip, strip + rank * kTile, strip, std::negate());
    for (const Factor& factor : factors) {
      const double* values = factor.values->data() + panel * kTile;
      for (std::size_t i = 0; i < kTile; ++i) *strip++ += values[i];
    }
  });
}

LowRank SolveDual(TiledMatrix& response, std::span<const Factor> factors,
                  std::span<const double> ridge) {
  response.Assign(TiledMatrix());
  const auto inverse = std::make_shared<std::vector<double>>(ridge.size());
  for (std::size_t row = 0; row < ridge.size(); ++row) {
    response(row, row) = (*inverse)[row] = ridge[row] > 0 ? 1 / ridge[row] : 0;
  }
  TiledMatrix system = DualSystem(factors, *inverse);
  if (std::ranges::all_of(factors, [](const Factor& factor) { return factor.sign > 0; })) {
    SolveOrThrow(system);
  } else {
    SolveIndefinite(system);
  }

  const std::size_t strip = factors.size() * kTile;
  LowRank change{.rank = factors.size(), .left = Buffer(ridge.size() * factors.size())};
  ParallelFor(response.shape().bands, change.left.size(), [&](std::size_t band) {
    std::copy_n(system.Tile(0, system.shape().bands + band), strip,
                change.left.data() + band * strip);
  });
  change.right = [factors, inverse, strip](std::size_t panel, double* out) {
    PackPanel(factors, panel, out);
    if (panel * kTile >= inverse->size()) return;
    for (std::size_t i = 0; i < strip; ++i) out[i] *= -(*inverse)[panel * kTile + i % kTile];
  };
  return change;
}

void SolveCholesky(TiledMatrix& response, const TiledMatrix& dense, std::span<const Factor> factors,
                   std::span<const double> ridge) {
  response.Assign(dense);
  AddFactors(response, factors);
  LeaveOut(response, ridge);
  for (std::size_t row = 0; row < ridge.size(); ++row)
    response(row, row) += ridge[row] > 0 ? ridge[row] : 1;
  SolveOrThrow(response);
  LeaveOut(response, ridge);
}

}  // namespace silenced
