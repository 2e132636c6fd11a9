#include "core/silencing/solve.h"

#include <Eigen/Core>
#include <Eigen/LU>
#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>
#include <vector>

#include "core/data/parallel.h"
#include "core/matrix/cholesky.h"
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

// Inverts the leading square of `matrix`, with the ridge added, in place.
void InvertSquare(TiledMatrix& matrix, std::span<const double> ridge) {
  const std::size_t rows = ridge.size();
  const auto used = [&](std::size_t i, std::size_t j) { return ridge[i] > 0 && ridge[j] > 0; };
  // Column-major, and only its lower triangle is used.
  Buffer square(rows * rows);
  ParallelFor(rows, rows * rows, [&](std::size_t j) {
    double* column = square.data() + j * rows;
    for (std::size_t i = j; i < rows; ++i) column[i] = used(i, j) ? matrix(j, i) : 0;
    column[j] += used(j, j) ? ridge[j] : 1;
  });

  InvertLower(square.data(), rows);

  ParallelFor(rows / kTile, rows * rows, [&](std::size_t band) {
    for (std::size_t j = band * kTile; j < (band + 1) * kTile; ++j) {
      for (std::size_t i = j; i < rows; ++i) {
        matrix(j, i) = matrix(i, j) = used(i, j) ? square.data()[j * rows + i] : 0;
      }
    }
  });
}

// Multiplies each panel beyond the leading square by that square.
void MultiplyBySquare(TiledMatrix& matrix) {
  const Shape& shape = matrix.shape();
  ParallelFor(shape.panels - shape.bands, shape.cells() * shape.bands, [&](std::size_t index) {
    const std::size_t panel = shape.bands + index;
    Buffer product(shape.bands * kTileCells);
    const auto add = [&](Strided left, std::size_t from, std::size_t to) {
      MultiplyAdd(left, matrix.Tile(from, panel), kTile, kTile, product.data() + to * kTileCells);
    };
    for (std::size_t j = 0; j < shape.bands; ++j) {
      for (std::size_t i = 0; i <= j; ++i) {
        add(AsIs(matrix.Tile(i, j)), j, i);
        if (i < j) add(Transposed(matrix.Tile(i, j)), i, j);
      }
    }
    std::copy_n(product.data(), product.size(), matrix.Tile(0, panel));
  });
}

}  // namespace

LowRank SolveWarm(const TiledMatrix& response, std::span<const Factor> factors,
                  std::span<const RidgeStep> steps) {
  const Shape& shape = response.shape();
  const std::size_t dense = factors.size();
  const std::size_t rank = dense + steps.size();
  if (rank == 0) return {};
  const SerialBlas serial;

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
  ParallelFor(shape.bands, shape.rows() * shape.rows(), [&](std::size_t band) {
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
  Eigen::VectorXd root(ridge.size());
  for (std::size_t row = 0; row < ridge.size(); ++row) {
    response(row, row) = ridge[row] > 0 ? 1 / ridge[row] : 0;
    root[Signed(row)] = std::sqrt(response(row, row));
  }

  Matrix w = Heads(factors, ridge.size());
  w = root.asDiagonal() * w;
  Matrix capacitance = Matrix::Zero(w.cols(), w.cols());
  capacitance.selfadjointView<Eigen::Lower>().rankUpdate(w.transpose());
  capacitance.triangularView<Eigen::StrictlyUpper>() = capacitance.transpose();
  for (std::size_t k = 0; k < factors.size(); ++k) {
    capacitance(Signed(k), Signed(k)) += factors[k].sign;
  }
  w = root.asDiagonal() * w;
  return Woodbury(w, capacitance, [factors](std::size_t panel, double* strip) {
    PackPanel(factors, panel, strip);
  });
}

void SolveCholesky(TiledMatrix& response, const TiledMatrix& dense, std::span<const Factor> factors,
                   std::span<const double> ridge) {
  response.Assign(dense);
  AddFactors(response, factors);
  InvertSquare(response, ridge);
  MultiplyBySquare(response);
}

}  // namespace silenced
