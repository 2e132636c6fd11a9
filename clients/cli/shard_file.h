// One share of an analysis, as text: a line for each record, and a checksum of them all at the end.
// The first shard also holds the experiments, so that merging needs nothing but the shards.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "clients/formats/edge_writer.h"
#include "core/data/dataset.h"
#include "core/methods/analysis.h"

namespace silenced {

inline constexpr std::uint32_t kMostShards = 100'000;

struct ShardNumber {
  // From 1 to `count`.
  std::uint32_t index = 0;
  std::uint32_t count = 0;
};

// Writes each piece as it is computed.
class ShardWriter : public PieceStore {
 public:
  ShardWriter(ShardNumber number, const Analysis& analysis, const Dataset& dataset, TextSink sink);

  bool partial() const override { return true; }
  bool Wants(PieceKey key) const override;
  std::optional<std::vector<double>> Load(PieceKey /*key*/) override { return std::nullopt; }
  void Save(PieceKey key, std::span<const double> result) override;

  // Returns the number of pieces.
  std::size_t Finish();

 private:
  void WriteLine(const std::string& line);

  ShardNumber number_;
  TextSink sink_;
  std::uint64_t checksum_ = 0;
  std::size_t pieces_ = 0;
};

// All the shards of one analysis. Refuses any that is missing, repeated, damaged or of another.
class MergedShards : public PieceStore {
 public:
  explicit MergedShards(std::span<const std::filesystem::path> files);

  const Analysis& analysis() const { return analysis_; }
  // Valid as long as this is.
  Problem problem() const;

  // Gives each piece once.
  std::optional<std::vector<double>> Load(PieceKey key) override;
  void Save(PieceKey /*key*/, std::span<const double> /*result*/) override {}

 private:
  void Take(std::string_view kind, const std::string& bytes);

  Analysis analysis_;
  Problem problem_;
  std::vector<Dataset::Entry> entries_;
  std::map<PieceKey, std::vector<double>> pieces_;
};

}  // namespace silenced
