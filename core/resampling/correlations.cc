#include "core/resampling/correlations.h"

#include <algorithm>
#include <cmath>
#include <memory>

#include "core/matrix/kernels.h"

namespace silenced {
namespace {

// Lengths are padded to whole steps, whose lanes add up independently.
constexpr std::size_t kFloatStep = 32;

VECTORISED float DotOfFloats(const float* a, const float* b, std::size_t count) {
  constexpr std::size_t kHalf = kFloatStep / 2;
  float first[kHalf] = {};
  float second[kHalf] = {};
  for (std::size_t i = 0; i < count; i += kFloatStep) {
#pragma omp simd
    for (std::size_t lane = 0; lane < kHalf; ++lane) {
      first[lane] += a[i + lane] * b[i + lane];
      second[lane] += a[i + kHalf + lane] * b[i + kHalf + lane];
    }
  }
  float sum = 0;
#pragma omp simd reduction(+ : sum)
  for (std::size_t lane = 0; lane < kHalf; ++lane) sum += first[lane] + second[lane];
  return sum;
}

}  // namespace

Correlations::Correlations(const Standardised& data, std::size_t genes)
    : experiments_(data.experiments()), genes_(genes), deviations_(experiments_ * genes) {
  for (std::size_t column = 0; column < data.genes().size(); ++column) {
    const std::span<const double> values = data.Column(column);
    std::transform(values.begin(), values.end(), &deviations_[data.genes()[column] * experiments_],
                   [](double value) { return static_cast<float>(value); });
  }
}

void Correlations::Amplify(std::span<Edge> edges, const ExperimentRows& rows) const {
  // A row that was drawn several times enters once, with a weight.
  ExperimentRows distinct = rows;
  distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
  const std::size_t length = (distinct.size() + kFloatStep - 1) / kFloatStep * kFloatStep;
  std::vector<float> weights(length);
  for (std::size_t i = 0; i < distinct.size(); ++i) {
    const auto [first, last] = std::equal_range(rows.begin(), rows.end(), distinct[i]);
    weights[i] = std::sqrt(static_cast<float>(last - first));
  }
  distinct.resize(length);

  const auto drawn = std::make_unique_for_overwrite<float[]>(genes_ * length);
  std::vector<double> scales(genes_);
  for (std::size_t gene = 0; gene < genes_; ++gene) {
    float* own = &drawn[gene * length];
    const float* all = &deviations_[gene * experiments_];
    for (std::size_t i = 0; i < length; ++i) own[i] = weights[i] * all[distinct[i]];
    const double squares = DotOfFloats(own, own, length);
    scales[gene] = squares > 0 ? 1 / std::sqrt(squares) : 0;
  }
  const double by_chance = 2 / std::sqrt(static_cast<double>(experiments_));
  for (Edge& edge : edges) {
    const double correlation =
        DotOfFloats(&drawn[edge.regulator * length], &drawn[edge.target * length], length) *
        scales[edge.regulator] * scales[edge.target];
    edge.score *= std::max(1.0, std::abs(correlation) / by_chance);
  }
}

}  // namespace silenced
