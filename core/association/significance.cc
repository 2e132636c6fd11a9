#include "core/association/significance.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <vector>

#include "core/association/correlation.h"
#include "core/data/parallel.h"
#include "core/data/random.h"

namespace silenced {
namespace {

// The regularised incomplete beta function I_x(a, b), by its continued fraction (DLMF 8.17.22).
class IncompleteBeta {
 public:
  IncompleteBeta(double a, double b) : a_(a), b_(b) {
    int sign = 0;
    log_scale_ = lgamma_r(a + b, &sign) - lgamma_r(a + 1, &sign) - lgamma_r(b, &sign);
    for (std::size_t k = 1; k <= terms_.size(); ++k) {
      const double m = std::floor(static_cast<double>(k) / 2);
      const double top = k % 2 == 0 ? m * (b - m) : -(a + m) * (a + b + m);
      terms_[k - 1] = top / ((a + static_cast<double>(k) - 1) * (a + static_cast<double>(k)));
    }
  }

  bool Converges(double x) const { return x < (a_ + 1) / (a_ + b_ + 2); }

  // `rest` is 1 - x.
  double Log(double x, double rest) const {
    // Steed's method, which sums the differences between convergents.
    double ratio = 1;
    double step = 1;
    double fraction = 1;
    for (std::size_t k = 0; k < terms_.size() && std::abs(step) > 1e-13 * fraction; ++k) {
      ratio = 1 / (1 + terms_[k] * x * ratio);
      step *= ratio - 1;
      fraction += step;
    }
    return log_scale_ + a_ * std::log(x) + b_ * std::log(rest) + std::log(fraction);
  }

 private:
  double a_;
  double b_;
  double log_scale_;
  std::array<double, 400> terms_{};
};

// Replaces each cell by change(its value, its index).
template <typename Change>
void ChangeCells(PairMatrix& matrix, const Change& change) {
  ParallelFor(matrix.rows(), matrix.cells().size() * 16, [&](std::size_t i) {
    std::size_t index = i * matrix.regulators();
    for (double& cell : matrix.Row(i)) cell = change(cell, index++);
  });
}

}  // namespace

void TestByStudent(PairMatrix& correlations, std::size_t dof, Run& run, double share) {
  // P is I_x((dof - 1) / 2, 1 / 2) for x = 1 - r^2. Its logarithm keeps strong pairs apart.
  const double half = static_cast<double>(dof - 1) / 2;
  const IncompleteBeta tail(half, 0.5);
  const IncompleteBeta body(0.5, half);
  ParallelFor(correlations.rows(), correlations.cells().size() * 100, [&](std::size_t i) {
    run.Advance(share / static_cast<double>(correlations.rows()));
    for (double& r : correlations.Row(i)) {
      const double x = std::max(1 - r * r, 1e-16);
      const double log_p =
          tail.Converges(x) ? tail.Log(x, r * r) : std::log1p(-std::exp(body.Log(r * r, x)));
      r = std::copysign(log_p / std::numbers::ln10, r);
    }
  });
}

void TestByShuffling(PairMatrix& correlations, const Standardised& data,
                     const BatchMembers& batches, std::size_t shuffles, Run& run, double share) {
  // Discrete data give the same correlation again, but for rounding.
  constexpr double kTie = 1e-12;
  const std::size_t experiments = data.experiments();
  PairMatrix chance(data.genes(), data.regulators(), run);
  PairMatrix reached(data.genes(), data.regulators(), run);
  run.Reserve(experiments * data.regulators() * sizeof(double),
              "a shuffled copy of the regulators");
  Buffer shuffled(experiments * data.regulators());
  PortableRandom random(run.seed(), DrawnFor::kShuffle);
  BatchMembers orders(batches.size());
  for (std::size_t round = 0; round < shuffles; ++round) {
    for (std::size_t batch = 0; batch < batches.size(); ++batch) {
      orders[batch] = random.Permutation(batches[batch].size());
    }
    ParallelFor(data.regulators(), shuffled.size(), [&](std::size_t column) {
      double* out = shuffled.data() + column * experiments;
      for (std::size_t batch = 0; batch < batches.size(); ++batch) {
        for (std::size_t i = 0; i < orders[batch].size(); ++i) {
          out[batches[batch][i]] = data.Column(column)[batches[batch][orders[batch][i]]];
        }
      }
    });
    CorrelateWith(data, shuffled.data(), chance, run, share / static_cast<double>(shuffles));
    ChangeCells(reached, [&](double count, std::size_t cell) {
      const double margin = std::abs(chance.cells()[cell]) - std::abs(correlations.cells()[cell]);
      return count + (margin > -kTie ? 1 : 0);
    });
  }
  ChangeCells(correlations, [&](double r, std::size_t cell) {
    const double p = (1 + reached.cells()[cell]) / static_cast<double>(1 + shuffles);
    return std::copysign(std::log10(p), r);
  });
}

void ToConfidence(PairMatrix& significance) {
  ChangeCells(significance, [](double value, std::size_t /*cell*/) {
    return std::copysign(std::expm1(-std::abs(value) * std::numbers::ln10), value);
  });
  for (std::size_t i = 0; i < significance.regulators(); ++i) significance.Row(i)[i] = 1;
}

}  // namespace silenced
