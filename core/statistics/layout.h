#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "core/data/study.h"
#include "core/matrix/tiled_matrix.h"

namespace silenced {

// Where each gene stands in the matrices. Regulators take the first slots, so that slot r is both
// row r and column r. Each part is padded to whole tiles with slots that never vary.
class Layout {
 public:
  explicit Layout(const Study& study);

  static Shape ShapeFor(std::size_t regulators, std::size_t genes) {
    return {TilesFor(regulators), TilesFor(regulators) + TilesFor(genes - regulators)};
  }

  const Panel& panel() const { return *panel_; }
  const Shape& shape() const { return shape_; }
  std::uint32_t Slot(std::size_t gene) const { return slots_[gene]; }
  // Requires a slot that is not padding.
  std::uint32_t Gene(std::size_t slot) const { return genes_[slot]; }

  // Equal for layouts of one project whose statistics are interchangeable.
  std::uint64_t Signature() const;

 private:
  std::shared_ptr<const Panel> panel_;
  Shape shape_;
  std::vector<std::uint32_t> slots_;
  std::vector<std::uint32_t> genes_;
  std::size_t regulators_;
};

}  // namespace silenced
