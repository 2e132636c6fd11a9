// The one interface behind which every format of lab file is read.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/data/experiment.h"
#include "core/data/limits.h"

namespace silenced {

enum class Axis { kRows, kColumns };

struct ReadOptions {
  std::optional<Axis> genes_in;
  // Names known to be genes: the project's panel and regulators. Called only if a table's layout
  // depends on them. With `most` above zero, about that many of them are enough.
  std::function<std::vector<std::string>(std::size_t most)> known_genes;
  std::size_t max_genes = Limits{}.genes;
};

struct TableInfo {
  std::string format;
  // In the file's order, repeats included.
  std::vector<std::string> genes;
  std::size_t experiments = 0;
  // Whether the file names its experiments. If not, a reader leaves their IDs empty.
  bool named = true;
  // Sentences for the user about how the file is read.
  std::vector<std::string> notes;
  // The experiments' names, if `named`.
  std::vector<std::string> ids;
  // For a format that is a table of rows and columns.
  std::optional<Axis> genes_in;
  // The names of the rows, columns or samples that are left out.
  std::vector<std::string> dropped;
};

// The missing values and the sum of the others in a table as its file stores it.
struct StoredTotals {
  std::size_t missing = 0;
  double sum = 0;
  // Stored, but not handed over: a qPCR plate's controls, say.
  std::size_t unused_experiments = 0;
};

// Any method throws Error, naming the file and the place, for content that it cannot read.
class Reader {
 public:
  virtual ~Reader() = default;

  virtual const TableInfo& info() const = 0;

  // The next experiments: at least one, and as many as fit `max_values` stored values. Empty at
  // the end.
  virtual std::vector<Experiment> Next(std::size_t max_values) = 0;

  // Where an experiment, a gene or their cell stands: "counts.csv, line 7, column 3".
  virtual std::string Locate(std::optional<std::size_t> experiment,
                             std::optional<std::size_t> gene) const = 0;

  // Only for formats whose experiments differ from the table as stored. Valid once all is read.
  virtual std::optional<StoredTotals> stored_totals() const { return std::nullopt; }
};

// Recognises the format by content. "-" is standard input.
std::unique_ptr<Reader> OpenTable(const std::filesystem::path& path, const ReadOptions& options);

}  // namespace silenced
