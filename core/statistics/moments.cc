#include "core/statistics/moments.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/data/vectorised.h"

namespace silenced {
namespace {

// Beyond this many factors a cold solve is no slower than a warm one.
constexpr std::size_t kMostChanges = 256;
// A sum that has fallen by this factor has lost three of its digits.
constexpr double kLargestFall = 1000;
// A gene varies if its centred sum of squares exceeds this share of its raw one.
constexpr double kLeastVariation = 1e-20;
// Below this, the inverse of a sum of squares could overflow.
constexpr double kLeastSquares = 1e-250;
// The non-zero values at which a gene's scores are about halved.
constexpr double kHalfSupport = 5;

}  // namespace

bool Varies(double squares, double raw_squares) {
  return squares > std::max(kLeastVariation * raw_squares, kLeastSquares);
}

Moments::Moments(const Layout& layout)
    : layout_(layout), within_(layout.shape()), placed_(layout.shape().columns()) {
  tallies_.fill(placed_);
}

void Moments::Add(std::uint64_t batch, std::span<const double> values,
                  std::span<const Dose> doses) {
  Batch& opened = Open(batch);
  Place(values, 1);
  NoteWithin(opened.Add(placed_));
  perturbations_.Tally(batch, opened, placed_, BySlot(doses), 1);
  ++experiments_;
}

void Moments::Remove(std::uint64_t batch, std::span<const double> values,
                     std::span<const Dose> doses) {
  RaisePeaks();
  Batch& opened = Open(batch);
  Place(values, -1);
  perturbations_.Tally(batch, opened, placed_, BySlot(doses), -1);
  NoteWithin(opened.Remove(placed_));
  --experiments_;
}

std::optional<std::vector<Factor>> Moments::Commit() {
  for (const std::uint64_t key : std::exchange(open_, {})) {
    const Batch& batch = batches_.at(key);
    batch.ForEachOffset([&](Factor factor) { Note(std::move(factor)); });
    if (batch.groups() == 0) batches_.erase(key);
  }
  RaisePeaks();
  // A gene left all zero needs no rebuild. Its peaks stay, and judge it if it ever varies again.
  for (std::size_t slot = 0; slot < placed_.size(); ++slot) {
    if (tallies_[kNonZero][slot] == 0) tallies_[kSquares][slot] = tallies_[kRawSquares][slot] = 0;
  }
  return std::exchange(change_, std::vector<Factor>());
}

VECTORISED bool Moments::Damaged() const {
  std::size_t fallen = 0;
  for (std::size_t slot = 0; slot < placed_.size(); ++slot) {
    const double excess =
        std::max(tallies_[kPeakSquares][slot] - kLargestFall * tallies_[kSquares][slot],
                 tallies_[kPeakRawSquares][slot] - kLargestFall * tallies_[kRawSquares][slot]);
    fallen += std::min(excess, tallies_[kNonZero][slot]) > 0 ? 1 : 0;
  }
  return fallen > 0;
}

VECTORISED std::vector<double> Moments::Variances() const {
  std::vector<double> variances(placed_.size());
  const auto freedom = static_cast<double>(dof());
  for (std::size_t slot = 0; slot < variances.size(); ++slot) {
    const double squares = tallies_[kSquares][slot];
    variances[slot] = Varies(squares, tallies_[kRawSquares][slot]) ? squares / freedom : 0;
  }
  return variances;
}

VECTORISED std::vector<double> Moments::Supports() const {
  std::vector<double> supports(placed_.size());
  const auto total = static_cast<double>(experiments_);
  const double norm = (total + kHalfSupport) / (total * total);
  for (std::size_t slot = 0; slot < supports.size(); ++slot) {
    const double seen = tallies_[kNonZero][slot];
    supports[slot] = seen / (seen + kHalfSupport) * tallies_[kMeasured][slot] * norm;
  }
  return supports;
}

std::vector<Factor> Moments::Factors() const {
  std::vector<Factor> all = within_.pending();
  for (const auto& entry : batches_) {
    entry.second.ForEachOffset([&](Factor factor) { all.push_back(std::move(factor)); });
  }
  return all;
}

std::size_t Moments::factors() const {
  std::size_t count = within_.pending().size();
  for (const auto& entry : batches_) count += entry.second.offsets();
  return count;
}

std::size_t Moments::SavedBytes() const {
  std::size_t vectors = kTallies;
  for (const auto& entry : batches_) vectors += 2 * entry.second.groups();
  return (layout_.shape().cells() + vectors * placed_.size()) * sizeof(double) +
         perturbations_.SavedBytes();
}

void Moments::Save(const ByteSink& write) {
  WriteValue(write, experiments_);
  WriteValue(write, std::uint64_t{batches_.size()});
  for (const auto& [key, batch] : batches_) {
    WriteValue(write, key);
    batch.Save(write);
  }
  for (const std::vector<double>& tally : tallies_) write(std::as_bytes(std::span(tally)));
  perturbations_.Save(write);
  write(std::as_bytes(within_.Fold().cells()));
}

void Moments::Load(const ByteSource& read) {
  experiments_ = ReadValue<std::uint64_t>(read);
  for (auto left = ReadValue<std::uint64_t>(read); left > 0; --left) {
    batches_[ReadValue<std::uint64_t>(read)].Load(read, placed_.size());
  }
  for (std::vector<double>& tally : tallies_) read(std::as_writable_bytes(std::span(tally)));
  perturbations_.Load(read, placed_.size());
  read(std::as_writable_bytes(within_.Fold().cells()));
}

Batch& Moments::Open(std::uint64_t key) {
  Batch& batch = batches_[key];
  if (open_.insert(key).second) {
    batch.ForEachOffset([&](Factor factor) { Note({-1, std::move(factor.values)}); });
  }
  return batch;
}

VECTORISED void Moments::Place(std::span<const double> values, double sign) {
  for (std::size_t gene = 0; gene < values.size(); ++gene) {
    placed_[layout_.Slot(gene)] = values[gene];
  }
  double* raw = tallies_[kRawSquares].data();
  double* measured = tallies_[kMeasured].data();
  double* non_zero = tallies_[kNonZero].data();
  for (std::size_t slot = 0; slot < placed_.size(); ++slot) {
    const bool missing = std::isnan(placed_[slot]);
    const double value = missing ? 0 : placed_[slot];
    raw[slot] += sign * value * value;
    measured[slot] += missing ? 0 : sign;
    non_zero[slot] += value == 0 ? 0 : sign;
  }
}

std::vector<SlotDose> Moments::BySlot(std::span<const Dose> doses) const {
  std::vector<SlotDose> slots;
  for (const Dose& dose : doses) slots.emplace_back(layout_.Slot(dose.gene), dose.amount);
  return slots;
}

VECTORISED void Moments::Note(Factor factor) {
  const double* values = factor.values->data();
  const double sign = factor.sign;
  std::vector<double>& squares = tallies_[kSquares];
  for (std::size_t slot = 0; slot < squares.size(); ++slot) {
    squares[slot] += sign * values[slot] * values[slot];
  }
  if (change_ && change_->size() == kMostChanges) change_.reset();
  if (change_) change_->push_back(std::move(factor));
}

void Moments::NoteWithin(Factor factor) {
  if (!factor.values) return;
  Note(factor);
  within_.Add(std::move(factor));
}

VECTORISED void Moments::RaisePeaks() {
  for (const auto& [peak, sum] :
       {std::pair(kPeakSquares, kSquares), std::pair(kPeakRawSquares, kRawSquares)}) {
    std::transform(tallies_[peak].begin(), tallies_[peak].end(), tallies_[sum].begin(),
                   tallies_[peak].begin(), [](double a, double b) { return std::max(a, b); });
  }
}

}  // namespace silenced
