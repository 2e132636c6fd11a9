#include "clients/formats/layout.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <span>
#include <string_view>
#include <unordered_set>
#include <utility>

#include "clients/formats/names.h"
#include "clients/formats/numbers.h"
#include "clients/formats/path_names.h"
#include "core/data/error.h"
#include "core/data/text.h"

namespace silenced {
namespace {

using Names = std::span<const std::string>;

// The rows or the columns: their places in the grid, and their names if they have any.
struct Margin {
  std::vector<std::size_t> indices;
  std::vector<std::string> names;

  // Returns the names that it removed.
  std::vector<std::string> Remove(bool (*unwanted)(Heading)) {
    std::vector<std::string> removed;
    std::size_t kept = 0;
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (unwanted(Classify(names[i]))) {
        removed.push_back(std::move(names[i]));
        continue;
      }
      if (kept != i) {
        names[kept] = std::move(names[i]);
        indices[kept] = indices[i];
      }
      ++kept;
    }
    indices.resize(indices.size() - removed.size());
    names.resize(kept);
    return removed;
  }
};

bool IsNoExperiment(Heading heading) {
  return heading == Heading::kGeneAnnotation || heading == Heading::kGenes ||
         heading == Heading::kSummary;
}

bool IsNoGene(Heading heading) {
  return heading == Heading::kSampleAnnotation || heading == Heading::kSamples ||
         heading == Heading::kSummary;
}

bool IsSummary(Heading heading) { return heading == Heading::kSummary; }

bool AreDistinctIntegers(Names cells) {
  std::unordered_set<std::string_view> seen;
  return std::all_of(cells.begin(), cells.end(), [&](const std::string& cell) {
    return IsInteger(cell) && seen.insert(cell).second;
  });
}

bool AreMostlyText(Names cells) {
  return 2 * std::count_if(cells.begin(), cells.end(), IsText) > std::ssize(cells);
}

std::string Preview(Names names) {
  std::vector<std::string> shown;
  for (const std::string& name : names.first(std::min<std::size_t>(3, names.size()))) {
    shown.push_back(Quoted(name));
  }
  return Sample(shown) + (names.size() > shown.size() ? ", ..." : "");
}

class LayoutFinder {
 public:
  LayoutFinder(const Grid& grid, const ReadOptions& options) : grid_(grid), options_(options) {}

  Layout Find() {
    const bool stated = !grid_.value_columns.empty();
    rows_.indices.resize(grid_.rows);
    std::iota(rows_.indices.begin(), rows_.indices.end(), 0);
    if (stated) {
      TakeStatedMargins();
    } else {
      FindMargins();
      layout_.genes_in = Orient();
    }
    layout_.info.genes_in = layout_.genes_in;
    const bool genes_in_rows = layout_.genes_in == Axis::kRows;
    const auto is_no_gene = stated ? IsSummary : IsNoGene;
    Drop(rows_, genes_in_rows ? is_no_gene : IsNoExperiment, "row");
    Drop(columns_, genes_in_rows ? IsNoExperiment : IsNoGene, "column");
    TakeGenes(genes_in_rows ? rows_ : columns_);
    TakeExperiments(genes_in_rows ? columns_ : rows_);
    layout_.rows = std::move(rows_.indices);
    layout_.columns = std::move(columns_.indices);
    return std::move(layout_);
  }

 private:
  [[noreturn]] void Fail(std::optional<std::size_t> row, std::optional<std::size_t> column,
                         std::string_view problem, ErrorCode code = ErrorCode::kInvalid) const {
    throw Error(code, fmt::format("{}: {}", grid_.locate(row, column), problem));
  }

  [[noreturn]] void FailAtName(const Margin& margin, std::size_t index, const Error& error) const {
    if (&margin == &rows_) Fail(margin.indices[index], label_column_, error.what());
    Fail({}, margin.indices[index], error.what());
  }

  const std::string& corner() const { return grid_.header[label_column_]; }

  std::size_t CountKnown(Names names) {
    if (!known_) {
      if (options_.known_genes) known_names_ = options_.known_genes(0);
      known_.emplace(known_names_.begin(), known_names_.end());
    }
    return std::count_if(names.begin(), names.end(),
                         [&](const std::string& name) { return known_->contains(name); });
  }

  bool IsEmptyColumn(std::size_t column) const {
    if (!grid_.header[column].empty()) return false;
    for (const std::string& cell : grid_.column(column)) {
      if (!cell.empty()) return false;
    }
    return true;
  }

  // Whether the first column is an empty margin, or the row numbers that R and pandas put before
  // a column of names.
  bool PrecedesTable(Names cells) const {
    if (label_column_ + 2 >= grid_.header.size() || !corner().empty()) return false;
    const std::string& next = grid_.header[label_column_ + 1];
    return std::all_of(cells.begin(), cells.end(), [](const auto& cell) { return cell.empty(); }) ||
           (!next.empty() && HeadsNames(Classify(next)) && AreDistinctIntegers(cells));
  }

  bool AreLabels(Names cells) {
    if (HeadsNames(Classify(corner()))) return true;
    const bool mostly_text = AreMostlyText(cells);
    if (!mostly_text && !AreDistinctIntegers(cells)) return false;
    const bool corner_is_gene = CountKnown({&corner(), 1}) > 0;
    if (!mostly_text) {
      if (corner_is_gene) return false;
      layout_.info.notes.push_back(
          fmt::format("the first column, {}, holds distinct whole numbers and is read as names",
                      Quoted(corner())));
      return true;
    }
    const std::string stem = Stem(corner());
    if ((corner_is_gene && CountKnown(cells) > 0) || (!stem.empty() && stem == Stem(cells[0]))) {
      Fail({}, label_column_,
           fmt::format("this line starts with {} like a row of values, but holds text like a "
                       "header; correct its values, or put a header above it",
                       Quoted(corner())));
    }
    // A corner like its neighbour, G1 beside G2, heads values, and the text below it is astray.
    const std::size_t next = label_column_ + 1;
    return !corner_is_gene &&
           (stem.empty() || next == grid_.header.size() || stem != Stem(grid_.header[next]));
  }

  // A column of names need not come first.
  std::optional<std::size_t> FindLaterLabels() const {
    for (std::size_t column = label_column_ + 1; column < grid_.header.size(); ++column) {
      const Heading heading = Classify(grid_.header[column]);
      if ((heading == Heading::kGenes || heading == Heading::kSamples) &&
          AreMostlyText(grid_.column(column))) {
        return column;
      }
    }
    return std::nullopt;
  }

  void TakeStatedMargins() {
    label_column_ = grid_.name_column;
    rows_.names = grid_.column(label_column_);
    columns_.indices = grid_.value_columns;
    std::vector<std::string> others;
    for (std::size_t c = 0; c < grid_.header.size(); ++c) {
      const std::string& heading = grid_.header[c];
      if (std::binary_search(columns_.indices.begin(), columns_.indices.end(), c)) {
        columns_.names.push_back(heading);
      } else if (c != label_column_) {
        others.push_back(heading.empty() ? fmt::format("column {}", c + 1) : heading);
      }
    }
    ListDropped(others, Count(others.size(), "other column"));
  }

  void FindMargins() {
    std::vector<std::string> cells = grid_.column(0);
    while (PrecedesTable(cells)) cells = grid_.column(++label_column_);
    const std::size_t first = label_column_;
    const Heading heading = Classify(corner());
    const bool annotation =
        heading == Heading::kGeneAnnotation || heading == Heading::kSampleAnnotation;
    if (annotation || (!HeadsNames(heading) && !AreMostlyText(cells))) {
      label_column_ = FindLaterLabels().value_or(first);
      if (label_column_ != first) cells = grid_.column(label_column_);
    }
    labelled_ = AreLabels(cells);
    if (labelled_) rows_.names = std::move(cells);
    for (std::size_t c = first; c < grid_.header.size(); ++c) {
      if ((labelled_ && c == label_column_) || (grid_.has_header && IsEmptyColumn(c))) continue;
      columns_.indices.push_back(c);
      columns_.names.push_back(grid_.header[c]);
    }
  }

  // Settles the usual case, a table of a large panel, without fetching all of that panel.
  std::optional<Axis> OrientByFirstKnownGenes() const {
    constexpr std::size_t kFirst = 128;
    if (!options_.known_genes || known_) return std::nullopt;
    const std::vector<std::string> first = options_.known_genes(kFirst);
    const std::unordered_set<std::string_view> known(first.begin(), first.end());
    const auto decides = [&](Names genes, Names others) {
      std::size_t matches = 0;
      return others.size() < kFirst / 4 && std::any_of(genes.begin(), genes.end(), [&](auto& name) {
               return known.contains(name) && ++matches == kFirst;
             });
    };
    if (decides(rows_.names, columns_.names)) return Axis::kRows;
    if (decides(columns_.names, rows_.names)) return Axis::kColumns;
    return std::nullopt;
  }

  std::optional<Axis> OrientByKnownGenes() {
    if (const auto axis = OrientByFirstKnownGenes()) return axis;
    const std::size_t in_rows = CountKnown(rows_.names);
    const std::size_t in_columns = CountKnown(columns_.names);
    // A sample may share a gene's name, by chance (WT1) or as its knockout.
    const auto decides = [&](std::size_t matches, std::size_t rivals, Names names) {
      return matches > 4 * rivals &&
             (matches > 1 || std::min(names.size(), known_names_.size()) <= 2);
    };
    if (decides(in_rows, in_columns, rows_.names)) return Axis::kRows;
    if (decides(in_columns, in_rows, columns_.names)) return Axis::kColumns;
    return std::nullopt;
  }

  std::optional<Axis> OrientByCorner() const {
    const Heading heading = Classify(corner());
    if (heading != Heading::kGenes && heading != Heading::kSamples) return std::nullopt;
    const Heading opposite = heading == Heading::kGenes ? Heading::kSamples : Heading::kGenes;
    if (Resemblance(rows_.names) == opposite || Resemblance(columns_.names) == heading) {
      return std::nullopt;
    }
    return heading == Heading::kGenes ? Axis::kRows : Axis::kColumns;
  }

  Axis Orient() {
    if (options_.genes_in == Axis::kRows && !labelled_) {
      Fail(0, label_column_,
           "the rows have no names, so they cannot be genes; head a first column of gene names "
           "with 'gene', or leave out --genes-in rows");
    }
    if (options_.genes_in) return *options_.genes_in;
    if (!labelled_) return Axis::kColumns;
    const auto value_columns =
        std::count_if(columns_.names.begin(), columns_.names.end(),
                      [](const std::string& name) { return !IsNoExperiment(Classify(name)); });
    if (value_columns <= 1) return Axis::kRows;
    if (const auto axis = OrientByKnownGenes()) return *axis;
    if (const auto axis = OrientByCorner()) return *axis;
    const auto reading = [](Names genes, Names experiments) {
      return fmt::format("{} ({}) in {} ({})", Count(genes.size(), "gene"), Preview(genes),
                         Count(experiments.size(), "experiment"), Preview(experiments));
    };
    Fail({}, {},
         fmt::format("cannot tell whether the genes are its rows or its columns; pass --genes-in "
                     "rows to read {}, or --genes-in columns to read {}",
                     reading(rows_.names, columns_.names), reading(columns_.names, rows_.names)));
  }

  void ListDropped(Names names, std::string_view what) {
    if (names.empty()) return;
    std::vector<std::string> quoted(names.size());
    std::transform(names.begin(), names.end(), quoted.begin(), Quoted);
    layout_.info.notes.push_back(fmt::format("left out {}: {}", what, Sample(quoted, 12)));
    layout_.info.dropped.insert(layout_.info.dropped.end(), names.begin(), names.end());
  }

  void Drop(Margin& margin, bool (*unwanted)(Heading), std::string_view noun) {
    const std::vector<std::string> dropped = margin.Remove(unwanted);
    ListDropped(dropped, Count(dropped.size(), noun) + " of annotations or summaries");
    if (margin.indices.empty()) {
      Fail({}, {}, fmt::format("no {} holds measurements; check that it is the right file", noun));
    }
  }

  void TakeGenes(Margin& margin) {
    try {
      CheckGeneCount(margin.names.size(), options_.max_genes);
      CheckGeneNames(margin.names);
    } catch (const Error& error) {
      if (!error.gene) Fail({}, {}, error.what(), error.code);
      FailAtName(margin, *error.gene, error);
    }
    layout_.info.genes = std::move(margin.names);
  }

  void TakeExperiments(Margin& margin) {
    std::vector<std::string>& names = margin.names;
    const auto generic = [&](const std::string& name) {
      return !grid_.has_header || Classify(name) == Heading::kMeasure;
    };
    if (&margin == &columns_ && names.size() == 1 &&
        (generic(names[0]) || names[0] == "0" || names[0] == "V2")) {
      const std::optional<std::string> name = NameAfterFile(grid_.path);
      names.assign(name ? 1 : 0, name.value_or(""));
    } else if (&margin == &columns_ && !grid_.has_header) {
      names.clear();
    } else if (names.size() > 1 && std::all_of(names.begin(), names.end(), generic)) {
      Fail({}, {},
           fmt::format("{} are measures of one sample, not experiments; keep one of them",
                       Preview(names)));
    }
    if (ShortenAlignmentFiles(names)) {
      layout_.info.notes.push_back("named the experiments after their files: " + Preview(names));
    }
    for (std::size_t i = 0; i < names.size(); ++i) {
      try {
        CheckText(names[i], "experiment name");
      } catch (const Error& error) {
        FailAtName(margin, i, error);
      }
    }
    layout_.info.experiments = margin.indices.size();
    layout_.info.named = !names.empty();
    layout_.info.ids = std::move(names);
  }

  const Grid& grid_;
  const ReadOptions& options_;
  std::vector<std::string> known_names_;
  std::optional<std::unordered_set<std::string_view>> known_;
  std::size_t label_column_ = 0;
  bool labelled_ = false;
  Margin rows_;
  Margin columns_;
  Layout layout_;
};

}  // namespace

Layout FindLayout(const Grid& grid, const ReadOptions& options) {
  return LayoutFinder(grid, options).Find();
}

}  // namespace silenced
