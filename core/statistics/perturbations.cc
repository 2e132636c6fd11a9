#include "core/statistics/perturbations.h"

#include <algorithm>
#include <cmath>

#include "core/data/parallel.h"
#include "core/matrix/cholesky.h"
#include "core/matrix/kernels.h"

namespace silenced {
namespace {

// Lets genes that are always perturbed together share their response.
constexpr double kDesignRidge = 1e-3;
// With less than this share of its design left after centring, a response is only rounding.
constexpr double kLeastContrast = 1e-6;

template <typename Key>
void Accumulate(std::map<Key, double>& sums, const Key& key, double amount) {
  if ((sums[key] += amount) == 0) sums.erase(key);
}

std::size_t RowOf(std::span<const std::uint32_t> slots, std::uint64_t slot) {
  return std::lower_bound(slots.begin(), slots.end(), slot) - slots.begin();
}

VECTORISED void AddScaled(const double* from, double factor, const double* to,
                          std::span<double> out) {
  for (std::size_t i = 0; i < out.size(); ++i) out[i] = to[i] + factor * from[i];
}

template <typename Key>
void SaveMap(const std::map<Key, double>& map, const ByteSink& write) {
  WriteValue(write, std::uint64_t{map.size()});
  for (const auto& [key, value] : map) {
    WriteValue(write, key);
    WriteValue(write, value);
  }
}

template <typename Key>
void LoadMap(std::map<Key, double>& map, const ByteSource& read) {
  for (auto count = ReadValue<std::uint64_t>(read); count > 0; --count) {
    const auto key = ReadValue<Key>(read);
    map[key] = ReadValue<double>(read);
  }
}

}  // namespace

void Perturbations::Tally(std::uint64_t key, const Batch& batch, std::span<const double> values,
                          std::span<const SlotDose> doses, double sign) {
  if (doses.empty()) return;
  const auto [pattern, origin] = batch.GroupOf(values);
  for (const auto& [slot, amount] : doses) {
    std::vector<double>& sum = sums_[slot];
    sum.resize(values.size());
    const double factor = sign * amount;
    for (std::size_t i = 0; i < sum.size(); ++i) {
      const double relative = values[i] - origin[i];
      sum[i] += std::isnan(relative) ? 0 : factor * relative;
    }
    Accumulate(totals_, {slot, key, pattern}, factor);
    for (const SlotDose& other : doses) {
      Accumulate(products_, {slot, other.first}, factor * other.second);
    }
    if (!products_.contains({slot, slot})) sums_.erase(slot);
  }
}

void Perturbations::Estimate(const std::map<std::uint64_t, Batch>& batches,
                             Responses& responses) const {
  responses.slots.clear();
  for (const auto& entry : sums_) responses.slots.push_back(entry.first);
  responses.precision.assign(sums_.size(), 0);
  if (empty()) return;
  responses.columns = sums_.begin()->second.size();
  if (const std::size_t cells = sums_.size() * responses.columns; responses.values.size() < cells) {
    // With room to grow, since a screen brings a new gene with nearly every experiment.
    responses.values = Buffer();
    responses.values = Buffer(cells + cells / 4);
  }
  const BatchDoses doses = Centre(batches, responses);
  for (const std::vector<std::size_t>& rows : Linked(responses.slots)) {
    Separate(rows, doses, responses);
  }
}

// Sets each row to the sum of dose * (values - their batch's mean).
Perturbations::BatchDoses Perturbations::Centre(const std::map<std::uint64_t, Batch>& batches,
                                                Responses& responses) const {
  BatchDoses doses(sums_.size());
  std::map<std::uint64_t, std::map<std::uint64_t, std::vector<double>>> shifts;
  for (const auto& [exposure, total] : totals_) {
    const Batch& batch = batches.at(exposure.batch);
    if (!shifts.contains(exposure.batch)) shifts[exposure.batch] = batch.OriginShifts();
    doses[RowOf(responses.slots, exposure.slot)][exposure.batch] +=
        total / std::sqrt(static_cast<double>(batch.size()));
  }
  ParallelFor(sums_.size(), totals_.size() * responses.columns, [&](std::size_t row) {
    const std::uint32_t slot = responses.slots[row];
    const std::span<double> out = responses.Row(row);
    const double* so_far = sums_.at(slot).data();
    for (auto entry = totals_.lower_bound({slot, 0, 0});
         entry != totals_.end() && entry->first.slot == slot; ++entry) {
      const auto& shift = shifts.at(entry->first.batch).at(entry->first.pattern);
      AddScaled(shift.data(), entry->second, std::exchange(so_far, out.data()), out);
    }
    if (so_far != out.data()) std::copy_n(so_far, out.size(), out.begin());
  });
  return doses;
}

// The rows, in sets that were perturbed together.
std::vector<std::vector<std::size_t>> Perturbations::Linked(
    std::span<const std::uint32_t> slots) const {
  std::vector<std::vector<std::size_t>> sets;
  std::vector<bool> taken(slots.size());
  for (std::size_t first = 0; first < slots.size(); ++first) {
    if (taken[first]) continue;
    taken[first] = true;
    std::vector<std::size_t>& rows = sets.emplace_back(1, first);
    for (std::size_t next = 0; next < rows.size(); ++next) {
      const std::uint32_t slot = slots[rows[next]];
      for (auto pair = products_.lower_bound({slot, 0});
           pair != products_.end() && pair->first.first == slot; ++pair) {
        const std::size_t other = RowOf(slots, pair->first.second);
        if (!taken[other]) rows.push_back(other);
        taken[other] = true;
      }
    }
  }
  return sets;
}

// Solves the least squares of one linked set. With D its doses by experiment and H the inverse of
// D^T D + ridge, the responses are H times the centred sums. Their variance is the diagonal of
// H D^T D H, less what centring takes out of each batch.
void Perturbations::Separate(std::span<const std::size_t> rows, const BatchDoses& doses,
                             Responses& responses) const {
  const std::size_t count = rows.size();
  std::vector<double> inverse(count * count);
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t j = 0; j < count; ++j) {
      const auto found = products_.find({responses.slots[rows[i]], responses.slots[rows[j]]});
      inverse[i * count + j] =
          (found == products_.end() ? 0 : found->second) + (i == j ? kDesignRidge : 0);
    }
  }
  InvertLower(inverse.data(), count);
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t j = 0; j < i; ++j) inverse[i * count + j] = inverse[j * count + i];
  }

  for (std::size_t i = 0; i < count; ++i) {
    const double* weights = &inverse[i * count];
    double uncentred = weights[i];
    std::map<std::uint64_t, double> by_batch;
    for (std::size_t j = 0; j < count; ++j) {
      uncentred -= kDesignRidge * weights[j] * weights[j];
      for (const auto& [batch, dose] : doses[rows[j]]) by_batch[batch] += weights[j] * dose;
    }
    double variance = uncentred;
    for (const auto& entry : by_batch) variance -= entry.second * entry.second;
    if (variance > kLeastContrast * uncentred) {
      responses.precision[rows[i]] = (1 - kDesignRidge * weights[i]) / std::sqrt(variance);
    }
  }
  // A lone gene's row only needs scaling, which is left to its precision.
  if (count == 1) {
    responses.precision[rows[0]] *= inverse[0];
    return;
  }
  ParallelFor(
      responses.columns / kTile, count * count * responses.columns / 8, [&](std::size_t panel) {
        Buffer strips(2 * count * kTile);
        double* product = strips.data() + count * kTile;
        for (std::size_t i = 0; i < count; ++i) {
          std::copy_n(&responses.Row(rows[i])[panel * kTile], kTile, strips.data() + i * kTile);
        }
        MultiplyAdd({inverse.data(), count, 1}, strips.data(), count, count, product);
        for (std::size_t i = 0; i < count; ++i) {
          std::copy_n(product + i * kTile, kTile, &responses.Row(rows[i])[panel * kTile]);
        }
      });
}

std::size_t Perturbations::SavedBytes() const {
  const std::size_t columns = empty() ? 0 : sums_.begin()->second.size();
  return (sums_.size() * columns + 4 * totals_.size() + 2 * products_.size()) * sizeof(double);
}

void Perturbations::Save(const ByteSink& write) const {
  SaveMap(totals_, write);
  SaveMap(products_, write);
  for (const auto& entry : sums_) write(std::as_bytes(std::span(entry.second)));
}

void Perturbations::Load(const ByteSource& read, std::size_t slots) {
  LoadMap(totals_, read);
  LoadMap(products_, read);
  for (const auto& entry : products_) {
    const auto [slot, other] = entry.first;
    if (slot == other)
      read(std::as_writable_bytes(std::span(sums_[slot] = std::vector<double>(slots))));
  }
}

}  // namespace silenced
