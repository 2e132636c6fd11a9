// Long work comes in pieces that depend on nothing but the problem and the options. Keeping their
// results lets a job resume, and computing only some of them makes a shard.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

namespace silenced {

struct Pieces {
  std::size_t count = 0;
  // Of the run's work, for all pieces together. `compute` itself advances the run only by zero,
  // which is how it notices a cancellation.
  double share = 0;
  std::function<std::vector<double>(std::size_t index)> compute;
  // Receives each result, computed or recalled: in any order and from any thread, but one at a
  // time. A shard never calls it.
  std::function<void(std::size_t index, std::span<const double>)> use;
  // False if each piece keeps all threads busy by itself, or takes much memory.
  bool parallel = true;
};

struct PieceKey {
  // Which of the run's sets of pieces.
  std::uint32_t stage = 0;
  std::uint32_t index = 0;

  // NOLINTNEXTLINE(modernize-use-nullptr): it mistakes the comparison with 0 that this generates.
  auto operator<=>(const PieceKey&) const = default;
};

// Serves one analysis. Load and Save are called from any thread, but one at a time.
class PieceStore {
 public:
  virtual ~PieceStore() = default;

  // Whether it is a shard, which computes only the pieces that it wants and gives no result.
  virtual bool partial() const { return false; }
  virtual bool Wants(PieceKey /*key*/) const { return true; }
  virtual std::optional<std::vector<double>> Load(PieceKey key) = 0;
  virtual void Save(PieceKey key, std::span<const double> result) = 0;

  std::uint32_t NextStage() { return stages_++; }

 private:
  std::uint32_t stages_ = 0;
};

}  // namespace silenced
