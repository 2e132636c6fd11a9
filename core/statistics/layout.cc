#include "core/statistics/layout.h"

namespace silenced {

Layout::Layout(const Study& study) : panel_(study.panel), slots_(panel_->size()) {
  const std::vector<std::uint32_t> regulators = study.RegulatorIndices();
  regulators_ = regulators.size();
  shape_ = ShapeFor(regulators_, panel_->size());
  genes_.resize(shape_.columns());
  std::size_t next_row = 0;
  std::size_t next_other = shape_.rows();
  for (std::uint32_t gene = 0; gene < panel_->size(); ++gene) {
    const bool regulates = next_row < regulators_ && regulators[next_row] == gene;
    slots_[gene] = regulates ? next_row++ : next_other++;
    genes_[slots_[gene]] = gene;
  }
}

std::uint64_t Layout::Signature() const {
  return regulators_ + HashBytes({reinterpret_cast<const char*>(slots_.data()),
                                  slots_.size() * sizeof(std::uint32_t)});
}

}  // namespace silenced
