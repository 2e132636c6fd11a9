#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <vector>

namespace silenced {

// Ranks of two or four bytes, with any strides.
struct RankTable {
  const std::byte* data;
  std::size_t row_stride;
  std::size_t predictor_stride;
  std::uint32_t mask;

  const std::byte* Start(std::uint32_t predictor) const {
    return data + predictor * predictor_stride;
  }
  std::uint32_t At(const std::byte* start, std::uint32_t row) const {
    std::uint32_t bits = 0;
    std::memcpy(&bits, start + row * row_stride, sizeof bits);
    return bits & mask;
  }
};

// What trees may split on, ranked once for all targets. A rank counts the distinct smaller values.
class Predictors {
 public:
  static constexpr std::size_t kMostRows = std::size_t{1} << 24;

  // Each column has `rows` finite values, and must outlive this.
  Predictors(std::vector<const double*> columns, std::size_t rows);
  static std::size_t Bytes(std::size_t count, std::size_t rows);

  std::size_t count() const { return columns_.size(); }
  std::size_t rows() const { return rows_; }
  const double* Values(std::uint32_t predictor) const { return columns_[predictor]; }
  // The number of distinct values.
  std::uint32_t Levels(std::uint32_t predictor) const { return levels_[predictor]; }

  // In the layout that keeps a node of this many samples, and its descendants, in the cache.
  const RankTable& RanksFor(std::size_t samples) const {
    return samples * kRowsPerLine < rows_ * 2 ? by_row_ : by_predictor_;
  }

 private:
  static constexpr std::size_t kRowsPerLine = 32;

  std::vector<const double*> columns_;
  std::size_t rows_;
  std::vector<std::uint32_t> levels_;
  std::vector<std::byte> ranks_;
  RankTable by_predictor_{};
  RankTable by_row_{};
};

}  // namespace silenced
