#include "core/forests/predictors.h"

#include <algorithm>
#include <utility>

#include "core/data/parallel.h"

namespace silenced {
namespace {

std::size_t RankWidth(std::size_t rows) { return rows <= 65536 ? 2 : 4; }

}  // namespace

std::size_t Predictors::Bytes(std::size_t count, std::size_t rows) {
  // RankColumn reads four bytes even of the last rank.
  return count * rows * RankWidth(rows) + sizeof(std::uint32_t);
}

Predictors::Predictors(std::vector<const double*> columns, std::size_t rows)
    : columns_(std::move(columns)),
      rows_(rows),
      width_(RankWidth(rows)),
      levels_(count()),
      ranks_(Bytes(count(), rows)) {
  ParallelFor(count(), count() * rows * 30, [&](std::size_t predictor) {
    std::vector<std::pair<double, std::size_t>> sorted(rows);
    for (std::size_t row = 0; row < rows; ++row) sorted[row] = {columns_[predictor][row], row};
    std::ranges::sort(sorted, {}, &std::pair<double, std::size_t>::first);
    std::uint32_t rank = 0;
    for (std::size_t i = 0; i < rows; ++i) {
      if (i > 0 && sorted[i].first != sorted[i - 1].first) ++rank;
      std::memcpy(&ranks_[(predictor * rows + sorted[i].second) * width_], &rank, width_);
    }
    levels_[predictor] = rank + 1;
  });
}

}  // namespace silenced
