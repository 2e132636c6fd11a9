#include "core/methods/standardised.h"

#include <algorithm>
#include <cmath>

#include "core/data/parallel.h"
#include "core/statistics/moments.h"

namespace silenced {
namespace {

// Returns whether the gene varies.
bool Standardise(std::span<double> values, std::span<const std::uint32_t> batches,
                 std::size_t batch_count) {
  struct Mean {
    double origin = kMissing;
    double sum = 0;
    double count = 0;
  };
  std::vector<Mean> means(batch_count);
  double raw = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (std::isnan(values[i])) continue;
    Mean& mean = means[batches[i]];
    if (mean.count++ == 0) mean.origin = values[i];
    mean.sum += values[i] - mean.origin;
    raw += values[i] * values[i];
  }
  for (Mean& mean : means) mean.sum /= mean.count;
  double squares = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const Mean& mean = means[batches[i]];
    values[i] = std::isnan(values[i]) ? 0 : values[i] - mean.origin - mean.sum;
    squares += values[i] * values[i];
  }
  if (!Varies(squares, raw)) return false;
  const double scale = 1 / std::sqrt(squares);
  for (double& value : values) value *= scale;
  return true;
}

}  // namespace

Standardised::Standardised(const Problem& problem, Run& run) : experiments_(problem.experiments()) {
  const std::size_t count = problem.genes();
  run.Reserve(experiments_ * count * sizeof(double), "a dense copy of the experiments");
  values_ = Buffer(experiments_ * count);
  std::vector<std::uint32_t> order = problem.study.RegulatorIndices();
  const std::size_t listed = order.size();
  for (std::uint32_t gene = 0, next = 0; gene < count; ++gene) {
    if (next < listed && order[next] == gene) {
      ++next;
    } else {
      order.push_back(gene);
    }
  }

  // A block of experiments fills whole cache lines of each column.
  constexpr std::size_t kBlock = 16;
  ParallelFor((experiments_ + kBlock - 1) / kBlock, values_.size(), [&](std::size_t block) {
    const std::size_t first = block * kBlock;
    const std::size_t size = std::min(kBlock, experiments_ - first);
    std::vector<double> rows(size * count);
    for (std::size_t i = 0; i < size; ++i) problem.read(first + i, {&rows[i * count], count});
    for (std::size_t column = 0; column < count; ++column) {
      double* out = data() + column * experiments_ + first;
      for (std::size_t i = 0; i < size; ++i) out[i] = rows[i * count + order[column]];
    }
  });

  const std::vector<std::uint32_t> batches = problem.Batches();
  const std::size_t batch_count = experiments_ - problem.dof();
  std::vector<char> varies(count);
  ParallelFor(count, values_.size() * 4, [&](std::size_t column) {
    const std::span<double> values(data() + column * experiments_, experiments_);
    varies[column] = Standardise(values, batches, batch_count) ? 1 : 0;
  });
  for (std::size_t column = 0; column < count; ++column) {
    if (varies[column] == 0) continue;
    if (genes_.size() < column) {
      std::copy_n(Column(column).begin(), experiments_, data() + genes_.size() * experiments_);
    }
    genes_.push_back(order[column]);
    regulators_ += column < listed ? 1 : 0;
  }
}

}  // namespace silenced
