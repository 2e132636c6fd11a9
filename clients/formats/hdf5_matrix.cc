#include "clients/formats/hdf5_matrix.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <vector>

#include "core/data/text.h"

namespace silenced {
namespace {

constexpr std::size_t kValuesPerRead = std::size_t{1} << 16;

class CompressedMatrix : public EntryStream {
 public:
  CompressedMatrix(const Hdf5Node& group, SlicedBy sliced_by, std::size_t cells,
                   std::size_t features)
      : data_(group.Child("data")),
        indices_(group.Child("indices")),
        by_cell_(sliced_by == SlicedBy::kCell),
        slice_length_(by_cell_ ? features : cells) {
    const Hdf5Node indptr = group.Child("indptr");
    indptr.ExpectLength((by_cell_ ? cells : features) + 1, "offset");
    indices_.ExpectLength(data_.Length(), "position");
    starts_.resize(indptr.Length());
    indptr.Read(0, starts_);
    const auto fall = std::is_sorted_until(starts_.begin(), starts_.end());
    if (fall != starts_.end()) {
      indptr.FailDamaged(fmt::format("offset {} is below the one before", fall - starts_.begin()));
    }
    if (starts_.front() != 0 || static_cast<std::size_t>(starts_.back()) != data_.Length()) {
      indptr.FailDamaged(fmt::format("it runs from {} to {}, but the matrix has {}",
                                     starts_.front(), starts_.back(),
                                     Count(data_.Length(), "entry", "entries")));
    }
  }

  void Rewind() override {
    next_ = 0;
    slice_ = 0;
  }

  std::span<const MatrixEntry> Read() override {
    const std::size_t count = std::min(kValuesPerRead, data_.Length() - next_);
    values_.resize(count);
    positions_.resize(count);
    entries_.resize(count);
    data_.Read(next_, values_);
    indices_.Read(next_, positions_);
    for (std::size_t i = 0; i < count; ++i) {
      while (static_cast<std::size_t>(starts_[slice_ + 1]) <= next_ + i) ++slice_;
      if (static_cast<std::size_t>(positions_[i]) >= slice_length_) {
        indices_.FailDamaged(fmt::format("entry {} is {}, outside 0 to {}", next_ + i,
                                         positions_[i], slice_length_ - 1));
      }
      const auto position = static_cast<std::uint32_t>(positions_[i]);
      entries_[i] = {by_cell_ ? slice_ : position, by_cell_ ? position : slice_, values_[i]};
    }
    next_ += count;
    return entries_;
  }

 private:
  Hdf5Node data_;
  Hdf5Node indices_;
  bool by_cell_;
  std::size_t slice_length_;
  std::vector<std::int64_t> starts_;
  std::size_t next_ = 0;
  std::uint32_t slice_ = 0;
  std::vector<double> values_;
  std::vector<std::int64_t> positions_;
  std::vector<MatrixEntry> entries_;
};

class DenseMatrix : public EntryStream {
 public:
  explicit DenseMatrix(Hdf5Node dataset) : dataset_(std::move(dataset)) {}

  void Rewind() override { cell_ = 0; }

  std::span<const MatrixEntry> Read() override {
    const std::size_t cells = dataset_.shape()[0];
    const std::size_t features = dataset_.shape()[1];
    entries_.clear();
    while (entries_.empty() && cell_ < cells) {
      values_.resize(std::min(4 * kValuesPerRead / features + 1, cells - cell_) * features);
      dataset_.Read(cell_, values_);
      for (auto value = values_.begin(); value != values_.end(); ++cell_) {
        for (std::uint32_t feature = 0; feature < features; ++feature, ++value) {
          if (*value != 0) entries_.push_back({cell_, feature, *value});
        }
      }
    }
    return entries_;
  }

 private:
  Hdf5Node dataset_;
  std::uint32_t cell_ = 0;
  std::vector<double> values_;
  std::vector<MatrixEntry> entries_;
};

}  // namespace

std::unique_ptr<EntryStream> OpenCompressedMatrix(const Hdf5Node& group, SlicedBy sliced_by,
                                                  std::size_t cells, std::size_t features) {
  return std::make_unique<CompressedMatrix>(group, sliced_by, cells, features);
}

std::unique_ptr<EntryStream> OpenDenseMatrix(const Hdf5Node& dataset) {
  return std::make_unique<DenseMatrix>(dataset);
}

}  // namespace silenced
