#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include "core/statistics/batch.h"

namespace silenced {

// A dose, by the gene's slot.
using SlotDose = std::pair<std::uint32_t, double>;

// How every gene responded to each perturbed one: the global response G of the silencing paper.
struct Responses {
  // The perturbed genes' slots, ascending.
  std::vector<std::uint32_t> slots;
  // One row of all slots for each: in proportion to the least-squares response, relative to the
  // batch means. Genes that were perturbed together are told apart as far as the design allows.
  Buffer values;
  // For each row: what turns a response into standard errors of a gene of unit variance. It is
  // halved for two genes that were only ever perturbed together, and zero if the batches leave
  // nothing to compare with.
  std::vector<double> precision;
  std::size_t columns = 0;

  std::span<double> Row(std::size_t row) { return {values.data() + row * columns, columns}; }
  std::span<const double> Row(std::size_t row) const {
    return {values.data() + row * columns, columns};
  }
};

// Running statistics of the labelled experiments, in O(genes) for each perturbed gene.
class Perturbations {
 public:
  bool empty() const { return sums_.empty(); }

  // Adds (`sign` 1) or removes (-1) an experiment, which must be in `batch` at that moment.
  void Tally(std::uint64_t key, const Batch& batch, std::span<const double> values,
             std::span<const SlotDose> doses, double sign);

  // Reuses the memory of `responses`.
  void Estimate(const std::map<std::uint64_t, Batch>& batches, Responses& responses) const;

  std::size_t SavedBytes() const;
  void Save(const ByteSink& write) const;
  void Load(const ByteSource& read, std::size_t slots);

 private:
  struct Exposure {
    std::uint64_t slot;
    std::uint64_t batch;
    std::uint64_t pattern;
    // NOLINTNEXTLINE(modernize-use-nullptr): it mistakes the comparison with 0 that this generates.
    auto operator<=>(const Exposure&) const = default;
  };
  using Pair = std::pair<std::uint32_t, std::uint32_t>;
  // For each row of Responses: the total dose in each batch, over the root of the batch's size.
  using BatchDoses = std::vector<std::map<std::uint64_t, double>>;

  BatchDoses Centre(const std::map<std::uint64_t, Batch>& batches, Responses& responses) const;
  std::vector<std::vector<std::size_t>> Linked(std::span<const std::uint32_t> slots) const;
  void Separate(std::span<const std::size_t> rows, const BatchDoses& doses,
                Responses& responses) const;

  // By perturbed slot: the sum of dose * (values - their group's origin). The batch means move, so
  // they are subtracted only when responses are wanted, by way of the doses' totals in each group.
  std::map<std::uint32_t, std::vector<double>> sums_;
  std::map<Exposure, double> totals_;
  // The sums of the products of doses, for both orders of each pair.
  std::map<Pair, double> products_;
};

}  // namespace silenced
