// The storage of every regulators x genes matrix.
#pragma once

#include <cstddef>
#include <memory>
#include <span>

namespace silenced {

// The side of a tile. A tile is row-major, so vector lanes run across targets and per-target sums
// need no horizontal steps.
inline constexpr std::size_t kTile = 32;
inline constexpr std::size_t kTileCells = kTile * kTile;

constexpr std::size_t TilesFor(std::size_t count) { return (count + kTile - 1) / kTile; }

// A view of a matrix in any order of storage.
struct Strided {
  const double* data;
  std::size_t row_stride;
  std::size_t column_stride;

  const double& operator()(std::size_t row, std::size_t column) const {
    return data[row * row_stride + column * column_stride];
  }
};

// Of a strip: a row-major array of kTile columns, such as a tile.
inline Strided AsIs(const double* strip) { return {strip, kTile, 1}; }
inline Strided Transposed(const double* strip) { return {strip, 1, kTile}; }

// Zeroed doubles, aligned for vectors; large buffers ask for huge pages.
class Buffer {
 public:
  Buffer() : Buffer(0) {}
  explicit Buffer(std::size_t size);

  std::size_t size() const { return size_; }
  double* data() { return data_.get(); }
  const double* data() const { return data_.get(); }

 private:
  struct Release {
    std::size_t bytes;
    void operator()(double* data) const;
  };

  std::size_t size_;
  std::unique_ptr<double, Release> data_;
};

// In tiles: `bands` of rows by `panels` of columns, with bands <= panels.
struct Shape {
  std::size_t bands = 0;
  std::size_t panels = 0;

  std::size_t rows() const { return bands * kTile; }
  std::size_t columns() const { return panels * kTile; }
  // The stored tiles of one panel, and of all before it.
  std::size_t Height(std::size_t panel) const { return panel < bands ? panel + 1 : bands; }
  std::size_t TilesBefore(std::size_t panel) const {
    return panel < bands ? panel * (panel + 1) / 2 : bands * panel - bands * (bands - 1) / 2;
  }
  std::size_t cells() const { return TilesBefore(panels) * kTileCells; }
};

// A matrix whose leading square is symmetric, so that only its tiles on and above the diagonal are
// stored. A panel's tiles are contiguous: one pass over the matrix reads memory in order.
class TiledMatrix {
 public:
  explicit TiledMatrix(Shape shape = {}) : shape_(shape), cells_(shape.cells()) {}

  const Shape& shape() const { return shape_; }
  bool empty() const { return cells_.size() == 0; }
  std::span<double> cells() { return {cells_.data(), cells_.size()}; }
  std::span<const double> cells() const { return {cells_.data(), cells_.size()}; }

  // Requires band < shape().Height(panel).
  double* Tile(std::size_t band, std::size_t panel) { return cells_.data() + Offset(band, panel); }
  const double* Tile(std::size_t band, std::size_t panel) const {
    return cells_.data() + Offset(band, panel);
  }

  // A tile on either side of the diagonal.
  Strided View(std::size_t band, std::size_t panel) const {
    return band <= panel ? AsIs(Tile(band, panel)) : Transposed(Tile(panel, band));
  }

  // Any cell, on either side of the diagonal.
  double& operator()(std::size_t row, std::size_t column) {
    return cells_.data()[CellOffset(row, column)];
  }
  double operator()(std::size_t row, std::size_t column) const {
    return cells_.data()[CellOffset(row, column)];
  }

  // Copies a matrix of the same shape; an empty one stands for zeros.
  void Assign(const TiledMatrix& other);

 private:
  std::size_t Offset(std::size_t band, std::size_t panel) const {
    return (shape_.TilesBefore(panel) + band) * kTileCells;
  }
  std::size_t CellOffset(std::size_t row, std::size_t column) const {
    if (row / kTile > column / kTile) std::swap(row, column);
    return Offset(row / kTile, column / kTile) + row % kTile * kTile + column % kTile;
  }

  Shape shape_;
  Buffer cells_;
};

}  // namespace silenced
