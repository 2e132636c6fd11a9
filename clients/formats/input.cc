#include "clients/formats/input.h"

#include <fmt/format.h>
#include <malloc.h>

#include <cstdint>
#include <future>
#include <memory>
#include <numeric>
#include <unordered_map>

#include "clients/formats/file_bytes.h"
#include "clients/formats/names.h"
#include "clients/formats/sample_sheet.h"
#include "core/data/error.h"
#include "core/data/fingerprint.h"
#include "core/data/text.h"

namespace silenced {
namespace {

std::unique_ptr<Reader> OpenWithDistinctIds(const std::filesystem::path& path,
                                            const ReadOptions& options) {
  std::unique_ptr<Reader> reader = OpenTable(path, options);
  const std::vector<std::string>& ids = reader->info().ids;
  std::unordered_map<std::string_view, std::size_t> seen;
  for (std::size_t i = 0; i < ids.size(); ++i) {
    const auto [first, added] = seen.emplace(ids[i], i);
    if (added) continue;
    throw Error(fmt::format("{}: the ID {} also stands at {}; give each experiment its own name",
                            reader->Locate(i, {}), Quoted(ids[i]),
                            reader->Locate(first->second, {})));
  }
  return reader;
}

// Names the unnamed rows of one file.
class RowNamer {
 public:
  explicit RowNamer(const TableInfo& table) : fingerprinter_(table.genes) {}

  void Name(std::vector<Experiment>& experiments) {
    for (Experiment& experiment : experiments) {
      const std::uint64_t fingerprint = fingerprinter_(experiment.values.view());
      experiment.id = UnnamedId(fingerprint, earlier_[fingerprint]++);
    }
  }

 private:
  Fingerprinter fingerprinter_;
  std::unordered_map<std::uint64_t, std::uint64_t> earlier_;
};

class InputReader {
 public:
  InputReader(const InputOptions& options, const std::function<void(Block&)>& consume)
      : options_(options), consume_(consume), readers_(options.files.size()) {}

  void Read() {
    if (!options_.batch.empty()) CheckText(options_.batch, "batch name");
    WeighFiles();
    if (options_.sample_sheet) MatchSheet(sheet_.emplace(*options_.sample_sheet));
    for (std::size_t file = 0; file < readers_.size(); ++file) {
      try {
        ReadFile(file);
      } catch (const Error& error) {
        if (!options_.refused) throw;
        options_.refused(error);
      }
    }
  }

 private:
  void Note(const std::string& sentence) const {
    if (options_.note) options_.note(sentence);
  }

  std::unique_ptr<Reader> Open(std::size_t file) {
    if (readers_[file]) return std::move(readers_[file]);
    return OpenWithDistinctIds(options_.files[file], options_.read);
  }

  // Also finds a mistyped path before anything is handed over.
  void WeighFiles() {
    for (const std::filesystem::path& path : options_.files) {
      std::error_code error;
      const std::uintmax_t bytes = std::filesystem::file_size(path, error);
      if (path != "-" && error == std::errc::no_such_file_or_directory) {
        throw Error(fmt::format("{} does not exist; check the path", path.string()));
      }
      weights_.push_back(error ? 1 : static_cast<double>(bytes) + 1);
    }
    total_weight_ = std::accumulate(weights_.begin(), weights_.end(), 0.0);
  }

  // Later files are opened twice rather than held in memory together, unless they are pipes.
  void MatchSheet(SampleSheet& sheet) {
    for (std::size_t file = 0; file < readers_.size(); ++file) {
      std::unique_ptr<Reader> reader = Open(file);
      sheet.Expect(*reader);
      const std::filesystem::path& path = options_.files[file];
      if (file == 0 || path == "-" || !std::filesystem::is_regular_file(path)) {
        readers_[file] = std::move(reader);
      }
    }
    if (const auto note = sheet.Settle()) Note(*note);
  }

  void ReadFile(std::size_t file) {
    const std::filesystem::path& path = options_.files[file];
    const std::unique_ptr<Reader> reader = Open(file);
    const TableInfo& table = reader->info();
    for (const std::string& note : table.notes) Note(DisplayName(path) + ": " + note);
    std::optional<RowNamer> namer;
    const auto next = [&] { return reader->Next(options_.block_values); };
    std::future<std::vector<Experiment>> ahead;
    for (std::size_t first = 0; first < table.experiments;) {
      Block block{path, table, ahead.valid() ? ahead.get() : next(), first};
      for (Experiment& experiment : block.experiments) {
        if (sheet_) sheet_->Label(experiment);
        if (experiment.labels.batch.empty()) experiment.labels.batch = options_.batch;
      }
      block.unnamed = block.experiments.front().id.empty();
      if (block.unnamed) (namer ? *namer : namer.emplace(table)).Name(block.experiments);
      first += block.experiments.size();
      const double share = static_cast<double>(first) / static_cast<double>(table.experiments);
      block.progress = (weight_read_ + share * weights_[file]) / total_weight_;
      block.reader = reader.get();
      if (options_.read_ahead && first < table.experiments)
        ahead = std::async(std::launch::async, next);
      Hand(block, ahead);
    }
    weight_read_ += weights_[file];
  }

  void Hand(Block& block, const std::future<std::vector<Experiment>>& ahead) const {
    const std::size_t first = block.first;
    try {
      consume_(block);
    } catch (const Error& error) {
      if (ahead.valid()) ahead.wait();
      // The indices may come from a daemon, so they are not trusted.
      std::optional<std::size_t> experiment;
      std::optional<std::size_t> gene;
      if (error.experiment && *error.experiment < block.table.experiments - first) {
        experiment = first + *error.experiment;
      }
      if (error.gene && *error.gene < block.table.genes.size()) gene = error.gene;
      throw Error(error.code,
                  fmt::format("{}: {}", block.reader->Locate(experiment, gene), error.what()));
    }
  }

  const InputOptions& options_;
  const std::function<void(Block&)>& consume_;
  // Those that were opened ahead of their turn.
  std::vector<std::unique_ptr<Reader>> readers_;
  std::optional<SampleSheet> sheet_;
  std::vector<double> weights_;
  double total_weight_ = 0;
  double weight_read_ = 0;
};

}  // namespace

void ReadInput(const InputOptions& options, const std::function<void(Block&)>& consume) {
  // Else each block's memory goes back to the kernel, to be faulted in again for the next.
  mallopt(M_MMAP_THRESHOLD, 4 << 20);
  mallopt(M_TOP_PAD, 16 << 20);
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
  InputReader(options, consume).Read();
}

}  // namespace silenced
