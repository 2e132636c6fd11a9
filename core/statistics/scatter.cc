#include "core/statistics/scatter.h"

#include <utility>

namespace silenced {
namespace {

constexpr std::size_t kFoldedAtOnce = 128;

}  // namespace

void Scatter::Add(Factor factor) {
  pending_.push_back(std::move(factor));
  if (dense_.empty() ? pending_.size() > MostFactors(shape_) : pending_.size() >= kFoldedAtOnce)
    Fold();
}

void Scatter::Tidy() {
  if (!dense_.empty() && pending_.size() >= kFoldedAtOnce / 2) Fold();
}

TiledMatrix& Scatter::Fold() {
  if (dense_.empty()) {
    dense_ = TiledMatrix(shape_);
    // Pages that are read before they are written cost a second fault, and are never huge.
    dense_.Assign(TiledMatrix());
  }
  AddFactors(dense_, pending_);
  pending_.clear();
  return dense_;
}

}  // namespace silenced
