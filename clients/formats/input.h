// A command's input files as one stream of experiments that have IDs and labels.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "clients/formats/reader.h"
#include "core/data/error.h"

namespace silenced {

struct InputOptions {
  std::vector<std::filesystem::path> files;
  ReadOptions read;
  std::optional<std::filesystem::path> sample_sheet;
  // For experiments to which the sheet gives no batch.
  std::string batch;
  // A block holds about this many values, or one experiment.
  std::size_t block_values = std::size_t{1} << 21;
  // Reads the next block while this one is consumed, which must then leave Block::reader alone.
  bool read_ahead = false;
  // Receives each sentence that the user should see.
  std::function<void(const std::string&)> note;
  // If set, receives the error that ends a file, and the next file is read all the same.
  std::function<void(const Error&)> refused;
};

// Consecutive experiments of one file.
struct Block {
  const std::filesystem::path& file;
  const TableInfo& table;
  std::vector<Experiment> experiments;
  // The index of the block's first experiment in its file.
  std::size_t first = 0;
  // Whether the IDs were derived from the values, for want of names.
  bool unnamed = false;
  // The share of the whole input that is read, this block included.
  double progress = 0;
  const Reader* reader = nullptr;
};

// Hands each block to `consume`, in order. An Error from `consume` is thrown on with the file
// before its message, and the line and column if it has an experiment or gene index.
void ReadInput(const InputOptions& options, const std::function<void(Block&)>& consume);

}  // namespace silenced
