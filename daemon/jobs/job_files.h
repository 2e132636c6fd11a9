// What one job keeps in the database beside its record.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/methods/registry.h"
#include "daemon/store/store.h"

namespace silenced {

// A run is named by its sequence. Thread-safe.
class JobFiles {
 public:
  // Every page but the last has so many edges or rows.
  static constexpr std::size_t kPageRows = 20'000;

  JobFiles(Store& store, std::uint64_t project, std::uint64_t job)
      : database_(store.database()), project_(project), job_(job) {}

  std::optional<std::vector<double>> LoadPiece(std::uint64_t run, PieceKey key) const;
  void SavePiece(std::uint64_t run, PieceKey key, std::span<const double> result) const;
  void ErasePieces() const;

  // In pages as the protocol sends them, one at least. Returns the number of edges or rows.
  std::size_t SaveResult(std::uint64_t run, const Inference& result,
                         std::span<const std::string> genes) const;
  std::optional<v1::EdgePage> Page(std::uint64_t run, std::uint64_t index) const;
  void EraseResultsBefore(std::uint64_t run) const;

  // With the record.
  void EraseAll() const;

 private:
  std::string PieceName(std::uint64_t run, PieceKey key) const;

  Database& database_;
  std::uint64_t project_;
  std::uint64_t job_;
};

}  // namespace silenced
