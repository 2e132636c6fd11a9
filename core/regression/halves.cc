#include "core/regression/halves.h"

#include <algorithm>

#include "core/data/parallel.h"
#include "core/matrix/kernels.h"
#include "core/matrix/product.h"

namespace silenced {
namespace {

// Copies and centres the chosen values, and returns their sum.
VECTORISED double GatherCentred(const double* column, std::span<const std::uint32_t> chosen,
                                double* out) {
  double sum = 0;
#pragma omp simd reduction(+ : sum)
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    out[i] = column[chosen[i]];
    sum += out[i];
  }
  const double mean = sum / static_cast<double>(chosen.size());
  for (std::size_t i = 0; i < chosen.size(); ++i) out[i] -= mean;
  return sum;
}

VECTORISED void SubtractFromWhole(std::span<const double> whole, double factor, const double* sums,
                                  double* moments) {
  for (std::size_t j = 0; j < whole.size(); ++j) {
    moments[j] = whole[j] - moments[j] - factor * sums[j];
  }
}

}  // namespace

HalfMoments::HalfMoments(const Standardised& data, const PairMatrix& whole, std::size_t first,
                         std::size_t end)
    : data_(data),
      whole_(whole),
      skipped_(std::max(first, data.regulators()) - data.regulators()),
      rows_(std::max(end, data.regulators()) - skipped_),
      half_(data.experiments() / 2),
      sums_(rows_),
      values_(rows_ * half_),
      moments_(rows_ * data.regulators()) {}

std::size_t HalfMoments::Bytes(const Standardised& data, std::size_t block) {
  const std::size_t rows = std::min(data.regulators() + block, data.genes().size());
  return rows * (1 + data.experiments() / 2 + data.regulators()) * sizeof(double);
}

void HalfMoments::Measure(std::span<const std::uint32_t> half, Run& run) {
  constexpr std::size_t kRowsAtOnce = 512;
  const std::size_t regulators = data_.regulators();
  ParallelFor(rows_, values_.size(), [&](std::size_t row) {
    sums_[row] =
        GatherCentred(data_.Column(ColumnOf(row)).data(), half, values_.data() + row * half_);
  });
  for (std::size_t first = 0; first < rows_; first += kRowsAtOnce) {
    run.Advance(0);
    const std::size_t rows = std::min(kRowsAtOnce, rows_ - first);
    MultiplyInto({values_.data() + first * half_, half_, 1}, {values_.data(), 1, half_},
                 {rows, half_, std::min(first + rows, regulators)},
                 moments_.data() + first * regulators, regulators);
  }
  if (regulators > kRowsAtOnce) MirrorLower(moments_.data(), regulators);
}

// The whole is the two halves and the scatter between their means. Each column sums to zero, so the
// halves' sums are opposite.
void HalfMoments::SwitchToRest() {
  const double between =
      1 / static_cast<double>(half_) + 1 / static_cast<double>(data_.experiments() - half_);
  ParallelFor(rows_, moments_.size(), [&](std::size_t row) {
    SubtractFromWhole(whole_.Row(ColumnOf(row)), between * sums_[row], sums_.data(),
                      moments_.data() + row * data_.regulators());
  });
}

}  // namespace silenced
