#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <vector>

namespace silenced {

// One predictor's ranks, of two or four bytes each.
struct RankColumn {
  const std::byte* data;
  std::size_t width;
  std::uint32_t mask;

  std::uint32_t operator[](std::uint32_t row) const {
    std::uint32_t bits = 0;
    std::memcpy(&bits, data + row * width, sizeof bits);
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
  RankColumn Ranks(std::uint32_t predictor) const {
    return {ranks_.data() + predictor * rows_ * width_, width_, width_ == 2 ? 0xffff : 0xffffffff};
  }

 private:
  std::vector<const double*> columns_;
  std::size_t rows_;
  std::size_t width_;
  std::vector<std::uint32_t> levels_;
  std::vector<std::byte> ranks_;
};

}  // namespace silenced
