#include "clients/formats/cell_matrix.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <limits>
#include <set>
#include <utility>

#include "clients/formats/names.h"
#include "clients/formats/run_name.h"
#include "core/data/error.h"
#include "core/data/parallel.h"
#include "core/data/text.h"

namespace silenced {
namespace {

constexpr std::string_view kGeneType = "Gene Expression";
constexpr std::size_t kEntriesPerPass = 20'000'000;
// What a cell costs beside its values, in values.
constexpr std::size_t kCellOverhead = 16;
// In a smaller panel, all zeros are a measurement like any other.
constexpr std::size_t kFewestGenesForEmpty = 100;
constexpr std::uint32_t kLeftOut = std::numeric_limits<std::uint32_t>::max();

void SortByPosition(Values& cell) {
  std::vector<std::uint32_t>& positions = cell.positions;
  if (std::is_sorted(positions.begin(), positions.end())) return;
  // As Cell Ranger writes them.
  if (std::is_sorted(positions.rbegin(), positions.rend())) {
    std::reverse(positions.begin(), positions.end());
    std::reverse(cell.values.begin(), cell.values.end());
    return;
  }
  std::vector<std::pair<std::uint32_t, double>> pairs(positions.size());
  for (std::size_t i = 0; i < pairs.size(); ++i) pairs[i] = {positions[i], cell.values[i]};
  std::sort(pairs.begin(), pairs.end(),
            [](const auto& a, const auto& b) { return a.first < b.first; });
  for (std::size_t i = 0; i < pairs.size(); ++i) std::tie(positions[i], cell.values[i]) = pairs[i];
}

std::span<const MatrixEntry> Before(std::uint32_t cell, std::span<const MatrixEntry> sorted) {
  return {sorted.begin(), std::partition_point(sorted.begin(), sorted.end(),
                                               [&](const auto& e) { return e.cell < cell; })};
}

class CellMatrixReader : public Reader {
 public:
  CellMatrixReader(CellMatrix matrix, const ReadOptions& options) : matrix_(std::move(matrix)) {
    info_.format = matrix_.format;
    info_.notes = matrix_.notes;
    ChooseGenes(options.max_genes);
    Survey();
    ChooseCells();
  }

  const TableInfo& info() const override { return info_; }

  std::vector<Experiment> Next(std::size_t max_values) override {
    const std::size_t first = handed_;
    const std::size_t end = EndOfRun(first, max_values);
    std::vector<Experiment> block;
    std::size_t entries = 0;
    for (; handed_ < end; ++handed_) {
      if (loaded_.empty()) Load(sorted_ ? end : EndOfRun(handed_, kEntriesPerPass));
      entries += loaded_.front().values.size();
      block.push_back({info_.ids[handed_], std::move(loaded_.front())});
      loaded_.pop_front();
    }
    ParallelFor(block.size(), entries, [&](std::size_t i) { Finish(first + i, block[i].values); });
    return block;
  }

  std::string Locate(std::optional<std::size_t> experiment,
                     std::optional<std::size_t> gene) const override {
    std::string place = matrix_.path.string();
    if (experiment) place += fmt::format(", cell {}", cell_of_experiment_[*experiment] + 1);
    if (gene) {
      const auto feature = std::find(gene_of_feature_.begin(), gene_of_feature_.end(), *gene);
      place += fmt::format(", feature {}", feature - gene_of_feature_.begin() + 1);
    }
    return place;
  }

  std::optional<StoredTotals> stored_totals() const override { return totals_; }

 private:
  [[noreturn]] void Fail(std::string_view problem, ErrorCode code = ErrorCode::kInvalid) const {
    throw Error(code, fmt::format("{}: {}", Locate({}, {}), problem));
  }

  void ChooseGenes(std::size_t max_genes) {
    const std::vector<std::string>& types = matrix_.feature_types;
    std::set<std::string> others(types.begin(), types.end());
    const bool mixed = others.size() > 1;
    others.erase(std::string(kGeneType));
    for (std::size_t feature = 0; feature < matrix_.features.size(); ++feature) {
      const bool kept = !mixed || types[feature] == kGeneType;
      gene_of_feature_.push_back(kept ? info_.genes.size() : kLeftOut);
      (kept ? info_.genes : info_.dropped).push_back(std::move(matrix_.features[feature]));
    }
    const std::string listed = Sample(std::vector(others.begin(), others.end()));
    if (info_.genes.empty()) {
      Fail(fmt::format("the features are of several types ({}), and none is {}; keep one type",
                       listed, kGeneType));
    }
    if (mixed) {
      info_.notes.push_back(fmt::format("left out {} other than {}: {}",
                                        Count(info_.dropped.size(), "feature"), kGeneType, listed));
    }
    if (info_.genes.size() > max_genes) {
      Fail(fmt::format("{} are over the limit of {}; keep fewer", Count(info_.genes.size(), "gene"),
                       Count(max_genes, "gene")),
           ErrorCode::kTooLarge);
    }
    try {
      CheckGeneNames(info_.genes);
    } catch (const Error& error) {
      throw Error(fmt::format("{}: {}", Locate({}, error.gene), error.what()));
    }
  }

  bool IsKept(const MatrixEntry& entry) const {
    return entry.value != 0 && gene_of_feature_[entry.feature] != kLeftOut;
  }

  void Survey() {
    sizes_.resize(matrix_.cells);
    std::uint32_t previous = 0;
    EntryStream& stream = *matrix_.entries;
    stream.Rewind();
    for (auto entries = stream.Read(); !entries.empty(); entries = stream.Read()) {
      for (const MatrixEntry& entry : entries) {
        sorted_ &= entry.cell >= previous;
        previous = entry.cell;
        if (!IsKept(entry)) continue;
        if (std::isfinite(entry.value)) {
          totals_.sum += entry.value;
        } else if (std::isnan(entry.value)) {
          ++totals_.missing;
        } else {
          throw Error(fmt::format("{}, cell {}, feature {}: the value is infinite; correct it",
                                  Locate({}, {}), entry.cell + 1, entry.feature + 1));
        }
        if (++sizes_[entry.cell] > info_.genes.size()) {
          throw Error(fmt::format("{}, cell {}: a gene has two entries; export the matrix again",
                                  Locate({}, {}), entry.cell + 1));
        }
      }
    }
  }

  void ChooseCells() {
    const bool keep_empty = !matrix_.barcoded && info_.genes.size() < kFewestGenesForEmpty;
    const std::string run = RunName(matrix_.path);
    bool prefixed = false;
    std::uint32_t cell = 0;
    matrix_.visit_names([&](std::string_view name) {
      if (cell == matrix_.cells) FailChanged();
      if (sizes_[cell++] == 0 && !keep_empty) return;
      cell_of_experiment_.push_back(cell - 1);
      const bool recurs = !run.empty() && (matrix_.barcoded || RecursBetweenRuns(name));
      prefixed |= recurs;
      info_.ids.push_back(recurs ? fmt::format("{}_{}", run, name) : std::string(name));
      try {
        CheckText(name, "cell name");
        if (recurs) CheckText(info_.ids.back(), "cell name");
      } catch (const Error& error) {
        throw Error(fmt::format("{}: {}", Locate(info_.ids.size() - 1, {}), error.what()));
      }
    });
    if (cell != matrix_.cells) FailChanged();
    if (info_.ids.empty()) Fail("no cell has any counts; check the run");
    info_.experiments = info_.ids.size();
    totals_.unused_experiments = matrix_.cells - info_.experiments;
    if (totals_.unused_experiments > 0) {
      info_.notes.push_back(
          fmt::format("left out {} with no counts", Count(totals_.unused_experiments, "barcode")));
    }
    if (prefixed) {
      info_.notes.push_back(
          fmt::format("cell names recur between runs, so IDs start with the run's name, {}",
                      Quoted(run + "_")));
    }
  }

  [[noreturn]] void FailChanged() const {
    Fail("it changed while it was read; try again once it is complete");
  }

  // Where the experiments from `first` that fit `max_values` end. There is one at least.
  std::size_t EndOfRun(std::size_t first, std::size_t max_values) const {
    std::size_t end = first;
    for (std::size_t values = 0; end < info_.experiments; ++end) {
      values += sizes_[cell_of_experiment_[end]] + kCellOverhead;
      if (values > max_values && end > first) break;
    }
    return end;
  }

  // Gathers the entries of the experiments from `handed_` to `end`.
  void Load(std::size_t end) {
    const std::uint32_t first_cell = cell_of_experiment_[handed_];
    const std::uint32_t end_cell = cell_of_experiment_[end - 1] + 1;
    std::vector<Values*> slots(end_cell - first_cell);
    for (std::size_t experiment = handed_; experiment < end; ++experiment) {
      const std::uint32_t cell = cell_of_experiment_[experiment];
      Values& values = loaded_.emplace_back(Values{.sparse = true});
      values.values.reserve(sizes_[cell]);
      values.positions.reserve(sizes_[cell]);
      slots[cell - first_cell] = &values;
    }
    if (!sorted_ || handed_ == 0) {
      matrix_.entries->Rewind();
      unread_ = {};
    }
    while (!unread_.empty() || !(unread_ = matrix_.entries->Read()).empty()) {
      const std::span<const MatrixEntry> entries = sorted_ ? Before(end_cell, unread_) : unread_;
      if (entries.empty()) break;
      unread_ = unread_.subspan(entries.size());
      for (const MatrixEntry& entry : entries) {
        if (entry.cell < first_cell || entry.cell >= end_cell || !IsKept(entry)) continue;
        Values* values = slots[entry.cell - first_cell];
        if (values == nullptr) FailChanged();
        values->positions.push_back(gene_of_feature_[entry.feature]);
        values->values.push_back(entry.value);
      }
    }
  }

  void Finish(std::size_t experiment, Values& cell) const {
    if (cell.values.size() != sizes_[cell_of_experiment_[experiment]]) FailChanged();
    SortByPosition(cell);
    const auto repeat = std::adjacent_find(cell.positions.begin(), cell.positions.end());
    if (repeat != cell.positions.end()) {
      throw Error(fmt::format("{}: gene {} has two entries; export the matrix again",
                              Locate(experiment, *repeat), Quoted(info_.genes[*repeat])));
    }
    // A position costs half as much as a value.
    if (3 * cell.values.size() <= 2 * info_.genes.size()) return;
    std::vector<double> dense(info_.genes.size());
    for (std::size_t i = 0; i < cell.values.size(); ++i) dense[cell.positions[i]] = cell.values[i];
    cell = {std::move(dense)};
  }

  CellMatrix matrix_;
  TableInfo info_;
  StoredTotals totals_;
  std::vector<std::uint32_t> gene_of_feature_;
  std::vector<std::uint32_t> cell_of_experiment_;
  // The number of kept entries of each cell.
  std::vector<std::uint32_t> sizes_;
  bool sorted_ = true;
  std::size_t handed_ = 0;
  // The experiments from `handed_` on that are gathered.
  std::deque<Values> loaded_;
  std::span<const MatrixEntry> unread_;
};

}  // namespace

void CheckMatrixShape(const std::filesystem::path& path, std::size_t cells, std::size_t features) {
  const std::string shape = fmt::format("{} declares {} of {}", path.string(), Count(cells, "cell"),
                                        Count(features, "feature"));
  if (cells == 0 || features == 0) throw Error(shape + ", so it is empty; check the run");
  if (cells <= kMostCells && features <= kMostFeatures) return;
  throw Error(ErrorCode::kTooLarge,
              fmt::format("{}, over the limit of {} and {}; filter or split it", shape,
                          Count(kMostCells, "cell"), Count(kMostFeatures, "feature")));
}

std::unique_ptr<Reader> OpenCellMatrix(CellMatrix matrix, const ReadOptions& options) {
  return std::make_unique<CellMatrixReader>(std::move(matrix), options);
}

}  // namespace silenced
