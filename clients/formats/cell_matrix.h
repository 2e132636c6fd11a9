// What the single-cell formats share: a matrix too large to hold, read as a stream of entries.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "clients/formats/reader.h"

namespace silenced {

// As stored, before empty barcodes and features other than genes are left out.
inline constexpr std::size_t kMostCells = 20'000'000;
inline constexpr std::size_t kMostFeatures = 2'000'000;

struct MatrixEntry {
  std::uint32_t cell;
  std::uint32_t feature;
  double value;
};

// A matrix's entries in the file's order, each checked to lie within the matrix.
class EntryStream {
 public:
  virtual ~EntryStream() = default;

  // Starts a pass.
  virtual void Rewind() = 0;

  // Some more entries, valid until the next call. Empty at the end.
  virtual std::span<const MatrixEntry> Read() = 0;
};

using NameVisitor = std::function<void(std::string_view)>;

struct CellMatrix {
  std::filesystem::path path;
  std::string format;
  std::vector<std::string> notes;
  std::vector<std::string> features;
  // One for each feature, or none.
  std::vector<std::string> feature_types;
  std::size_t cells = 0;
  // Visits each cell's name in order. An unfiltered run has millions, and few of them are kept.
  std::function<void(const NameVisitor&)> visit_names;
  // Whether every name is a barcode, whatever it looks like.
  bool barcoded = false;
  std::unique_ptr<EntryStream> entries;
};

// Throws if a matrix of that shape is empty or past the limits. Call it before reading names.
void CheckMatrixShape(const std::filesystem::path& path, std::size_t cells, std::size_t features);

// One pass checks the entries and counts each cell's. A matrix that is sorted by cell then takes
// one more, and any other a pass for each 20 million entries.
std::unique_ptr<Reader> OpenCellMatrix(CellMatrix matrix, const ReadOptions& options);

}  // namespace silenced
