#include "core/forests/predictors.h"

#include <algorithm>
#include <utility>

#include "core/data/parallel.h"

namespace silenced {
namespace {

std::size_t RankWidth(std::size_t rows) { return rows <= 65536 ? 2 : 4; }

}  // namespace

std::size_t Predictors::Bytes(std::size_t count, std::size_t rows) {
  // RankTable::At reads four bytes even of the last rank.
  return 2 * count * rows * RankWidth(rows) + sizeof(std::uint32_t);
}

Predictors::Predictors(std::vector<const double*> columns, std::size_t rows)
    : columns_(std::move(columns)), rows_(rows), levels_(count()), ranks_(Bytes(count(), rows)) {
  const std::size_t width = RankWidth(rows);
  const std::uint32_t mask = width == 2 ? 0xffff : 0xffffffff;
  std::byte* const first = ranks_.data();
  std::byte* const second = first + count() * rows * width;
  by_predictor_ = {first, width, rows * width, mask};
  by_row_ = {second, count() * width, width, mask};

  ParallelFor(count(), count() * rows * 30, [&](std::size_t predictor) {
    std::vector<std::pair<double, std::size_t>> sorted(rows);
    for (std::size_t row = 0; row < rows; ++row) sorted[row] = {columns_[predictor][row], row};
    std::ranges::sort(sorted, {}, &std::pair<double, std::size_t>::first);
    std::uint32_t rank = 0;
    for (std::size_t i = 0; i < rows; ++i) {
      if (i > 0 && sorted[i].first != sorted[i - 1].first) ++rank;
      std::memcpy(first + (predictor * rows + sorted[i].second) * width, &rank, width);
      std::memcpy(second + (sorted[i].second * count() + predictor) * width, &rank, width);
    }
    levels_[predictor] = rank + 1;
  });
}

}  // namespace silenced
