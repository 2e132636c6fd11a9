#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "core/data/dose.h"
#include "core/statistics/batch.h"
#include "core/statistics/layout.h"
#include "core/statistics/perturbations.h"
#include "core/statistics/scatter.h"

namespace silenced {

// Whether a gene with these centred and raw sums of squares takes part.
bool Varies(double squares, double raw_squares);

// Running co-moments M of regulators with genes, each gene centred within its batch. Changes come
// in rounds: any Adds and Removes, then Commit. Everything else needs a committed state.
class Moments {
 public:
  // The layout must outlive this.
  explicit Moments(const Layout& layout);

  // Each takes one transformed value for each gene of the panel, NaN where missing, in O(genes)
  // apart from a fold now and then. `batch` is any key.
  void Add(std::uint64_t batch, std::span<const double> values, std::span<const Dose> doses = {});
  void Remove(std::uint64_t batch, std::span<const double> values,
              std::span<const Dose> doses = {});

  // Ends the round. Returns the change in M, or nothing if it has too many factors to be of use.
  std::optional<std::vector<Factor>> Commit();

  // Whether removals have cancelled too many digits. If so, start anew from the experiments.
  bool Damaged() const;

  std::size_t experiments() const { return experiments_; }
  std::size_t dof() const { return experiments_ - batches_.size(); }

  // For each slot; zero for a gene that does not vary.
  std::vector<double> Variances() const;
  // For each slot: one for a gene seen everywhere, less for one that is mostly zero or missing.
  std::vector<double> Supports() const;

  // Reuses the memory of `responses`.
  void Respond(Responses& responses) const { perturbations_.Estimate(batches_, responses); }

  // M is `dense` (which may be empty) plus the sum of `Factors`, of which there are `factors`.
  const TiledMatrix& dense() const { return within_.dense(); }
  std::vector<Factor> Factors() const;
  std::size_t factors() const;

  void Tidy() { within_.Tidy(); }

  // Saving pays only once there is a dense part; before that, replaying experiments is as quick.
  std::size_t SavedBytes() const;
  void Save(const ByteSink& write);
  // Requires a new object with the layout that was saved.
  void Load(const ByteSource& read);

 private:
  // One value a slot each.
  enum Tally {
    kSquares,
    kPeakSquares,
    kRawSquares,
    kPeakRawSquares,
    kMeasured,
    kNonZero,
    kTallies
  };

  Batch& Open(std::uint64_t key);
  void Place(std::span<const double> values, double sign);
  std::vector<SlotDose> BySlot(std::span<const Dose> doses) const;
  void Note(Factor factor);
  void NoteWithin(Factor factor);
  void RaisePeaks();

  const Layout& layout_;
  std::uint64_t experiments_ = 0;
  std::map<std::uint64_t, Batch> batches_;
  // The scatter within groups. That between them moves with the means and is derived when needed.
  Scatter within_;
  Perturbations perturbations_;
  std::array<std::vector<double>, kTallies> tallies_;

  // The batches of this round, whose offsets are out of the sums until it ends.
  std::set<std::uint64_t> open_;
  std::optional<std::vector<Factor>> change_{std::in_place};
  std::vector<double> placed_;
};

}  // namespace silenced
