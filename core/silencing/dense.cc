#include "core/silencing/dense.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/data/error.h"
#include "core/data/parallel.h"
#include "core/matrix/inverse.h"
#include "core/matrix/product.h"

namespace silenced {
namespace {

// Condition numbers at which an error in the tenth, or the sixth, digit of G can be all of S.
constexpr double kHopeless = 1e10;
constexpr double kDoubtful = 1e6;
// The rows below the square are multiplied this many at a time.
constexpr std::size_t kSilencedAtOnce = 1024;

// S11's d: the diagonal of (G - I) G.
std::vector<double> LoopSums(const PairMatrix& g) {
  const std::size_t order = g.regulators();
  std::vector<double> sums(order);
  ParallelFor(TilesFor(order), order * order, [&](std::size_t band) {
    const std::size_t first = band * kTile;
    const std::size_t end = std::min(order, first + kTile);
    for (std::size_t i = first; i < end; ++i) sums[i] = -g.Row(i)[i];
    for (std::size_t k = 0; k < order; ++k) {
      for (std::size_t i = first; i < end; ++i) sums[i] += g.Row(i)[k] * g.Row(k)[i];
    }
  });
  return sums;
}

void InvertRegulators(PairMatrix& matrix, Run& run) {
  const double condition = InvertSquare(matrix.cells().data(), matrix.regulators());
  if (!std::isfinite(condition)) RefuseSingular("");
  if (condition > kHopeless) {
    RefuseSingular(fmt::format(" or nearly so (condition number {:.0e})", condition));
  }
  if (condition > kDoubtful) {
    run.Note(fmt::format(
        "warning: G is close to singular (condition number {:.0e}), so noise or rounding in it may "
        "decide these edges; the default method of 'silence infer' is regularised against that",
        condition));
  }
}

// Row i of the exact S solves a system in G without row and column i, which P_ii = 0 makes
// singular.
double ExactFactor(std::span<const double> inverse_row, std::size_t i) {
  double largest = 0;
  for (const double cell : inverse_row) largest = std::max(largest, std::abs(cell));
  if (std::abs(inverse_row[i]) * kHopeless < largest) {
    RefuseSingular(" once one gene is left out, which the exact form cannot bear");
  }
  return -1 / inverse_row[i];
}

}  // namespace

PairMatrix::PairMatrix(std::vector<std::uint32_t> genes, std::size_t regulators, Run& run)
    : genes_(std::move(genes)), regulators_(regulators) {
  run.Reserve(rows() * regulators * sizeof(double), "a matrix of regulators by genes");
  values_ = Buffer(rows() * regulators);
}

void PairMatrix::Offer(Run& run) const {
  ParallelFor(rows(), values_.size(), [&](std::size_t i) {
    std::vector<double> scores(regulators_);
    std::transform(Row(i).begin(), Row(i).end(), scores.begin(),
                   [](double weight) { return std::abs(weight); });
    run.OfferTarget(genes_[i], {genes_.data(), regulators_}, scores, Row(i));
  });
}

// With G = [A 0; B I], the inverse P is [A^-1 0; -B A^-1 I]. Both forms scale the rows of P, and
// for a gene that is no regulator both factors are -1.
void Silence(PairMatrix& matrix, SilencingForm form, Run& run, double share) {
  const std::size_t order = matrix.regulators();
  if (order == 0) return;
  const std::size_t block_rows = std::min(kSilencedAtOnce, matrix.rows() - order);
  run.Reserve((block_rows + order / 2) * order * sizeof(double), "silencing");
  const double row_share = share / static_cast<double>(matrix.rows());
  const bool exact = form == SilencingForm::kExact;
  const std::vector<double> loops = exact ? std::vector<double>() : LoopSums(matrix);
  InvertRegulators(matrix, run);
  run.Advance(row_share * static_cast<double>(order));

  Buffer block(block_rows * order);
  for (std::size_t first = order; first < matrix.rows(); first += block_rows) {
    const std::size_t rows = std::min(block_rows, matrix.rows() - first);
    ParallelFor(rows, rows * order, [&](std::size_t i) {
      std::copy_n(matrix.Row(first + i).data(), order, block.data() + i * order);
    });
    MultiplyInto({block.data(), order, 1}, {matrix.cells().data(), order, 1}, {rows, order, order},
                 matrix.Row(first).data(), order);
    run.Advance(row_share * static_cast<double>(rows));
  }
  ParallelFor(order, order * order, [&](std::size_t i) {
    const std::span<double> row = matrix.Row(i);
    const double factor = exact ? ExactFactor(row, i) : loops[i] - 1;
    for (double& cell : row) cell *= factor;
    row[i] = 0;
  });
}

void RefuseSingular(std::string_view cause) {
  throw Error(fmt::format(
      "G is singular{}, so it cannot be silenced. The paper's remedies are to build it only for "
      "known regulators, fewer than the experiments and none a copy of another (silence infer "
      "--regulators), or from the significance of the correlations (--method significance). The "
      "default method, live, is regularised and needs neither",
      cause));
}

}  // namespace silenced
