#include "clients/formats/qpcr.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <unordered_map>

#include "clients/formats/cells.h"
#include "clients/formats/names.h"
#include "clients/formats/numbers.h"
#include "core/data/error.h"
#include "core/data/text.h"

namespace silenced {
namespace {

constexpr std::size_t kMostPreambleLines = 100;
constexpr std::size_t kLongestHeader = 2000;
constexpr double kMostCycles = 100;
constexpr std::size_t kAbsent = std::string::npos;

struct WellColumns {
  // The header's index among the file's lines.
  std::size_t header = 0;
  char separator = '\t';
  std::size_t width = 0;
  std::size_t well = kAbsent;
  std::size_t sample = kAbsent;
  std::size_t target = kAbsent;
  std::size_t ct = kAbsent;
  std::size_t role = kAbsent;
  std::size_t omit = kAbsent;
};

WellColumns NameWellColumns(const TextFile& file, std::size_t header, char separator) {
  std::vector<std::string> words = SplitCells(file.lines()[header].text, separator);
  for (std::string& word : words) word = Simplified(word);
  const auto find = [&](std::initializer_list<std::string_view> names) -> std::size_t {
    for (const std::string_view name : names) {
      const auto found = std::find(words.begin(), words.end(), name);
      if (found != words.end()) return found - words.begin();
    }
    return kAbsent;
  };
  // StepOne and the 7500 spell Ct with a Cyrillic letter.
  return {.header = header,
          .separator = separator,
          .width = words.size(),
          .well = find({"wellposition", "well"}),
          .sample = find({"samplename", "sample", "sampleid"}),
          .target = find({"targetname", "target", "detectorname", "detector", "gene"}),
          .ct = find({"ct", "cq", "c\u0442", "crt"}),
          .role = find({"task", "content"}),
          .omit = find({"omit"})};
}

// "[Results]".
bool StartsSection(const Line& line) {
  return line.text.starts_with('[') || line.text.starts_with("\"[");
}

std::optional<WellColumns> FindWellColumns(const TextFile& file) {
  const std::span<const Line> lines = file.lines();
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (i > kMostPreambleLines && !StartsSection(lines[i - 1])) continue;
    if (lines[i].text.size() > kLongestHeader) continue;
    for (const char separator : {'\t', ',', ';'}) {
      const WellColumns columns = NameWellColumns(file, i, separator);
      if (columns.ct == kAbsent) continue;
      if (columns.sample != kAbsent && columns.target != kAbsent) return columns;
      if (columns.well == kAbsent) continue;
      file.Fail(lines[i], {},
                fmt::format("the wells have no column '{}'; export the results with it",
                            columns.sample == kAbsent ? "Sample" : "Target"));
    }
  }
  if (Simplified(lines[0].text.substr(0, 14)).starts_with("blocktype")) {
    file.Fail(lines.back(), {},
              "the qPCR export ends with no table of samples, targets and Ct; export its Results");
  }
  return std::nullopt;
}

// "17" or "B05".
bool IsWellName(std::string_view cell) {
  return !cell.empty() && IsInteger(cell.substr(IsLetter(cell[0]) ? 1 : 0));
}

// Such wells hold no sample's expression. Bio-Rad numbers its replicates, as in "Std-01".
bool IsControlRole(std::string_view role) {
  return IsOneOf(Simplified(role.substr(0, role.find_first_of("0123456789"))),
                 {"ntc", "nrt", "std", "standard", "negctrl", "posctrl", "negativecontrol",
                  "positivecontrol"});
}

bool IsUndetermined(std::string_view cell) {
  return IsMissing(cell) || IsOneOf(Simplified(cell), {"undetermined", "undet", "noct", "nocq"});
}

// Names in order of first appearance, with that place.
struct NameIndex {
  std::vector<std::string> names;
  std::vector<std::string> places;
  std::unordered_map<std::string, std::size_t> indices;

  std::size_t Add(const std::string& name, const TextFile& file, const Line& line,
                  std::size_t column) {
    const auto [entry, added] = indices.emplace(name, names.size());
    if (added) {
      names.push_back(name);
      places.push_back(file.At(line.number, column));
    }
    return entry->second;
  }
};

class QpcrReader : public Reader {
 public:
  QpcrReader(const TextFile& file, const WellColumns& columns, const ReadOptions& options)
      : name_(file.name()), columns_(columns), info_{.format = "qPCR", .notes = file.notes()} {
    const Line& header = file.lines()[columns.header];
    for (const Line& line : file.lines().subspan(columns.header + 1)) {
      if (StartsSection(line)) break;
      if (line.text != header.text) ReadWell(file, line);
    }
    ChooseSamples();
    if (used_.empty()) {
      file.Fail(header, {},
                "no well has a sample name, a target and a Ct; name them in the instrument's "
                "software and export again");
    }
    try {
      CheckGeneCount(targets_.names.size(), options.max_genes);
      CheckGeneNames(targets_.names);
    } catch (const Error& error) {
      throw Error(
          error.code,
          fmt::format("{}: {}", error.gene ? targets_.places[*error.gene] : name_, error.what()));
    }
    info_.genes = targets_.names;
  }

  const TableInfo& info() const override { return info_; }
  std::optional<StoredTotals> stored_totals() const override { return stored_; }

  std::vector<Experiment> Next(std::size_t max_values) override {
    const std::size_t genes = info_.genes.size();
    std::vector<Experiment> block(
        std::min(std::max<std::size_t>(max_values / genes, 1), used_.size() - next_));
    for (Experiment& experiment : block) {
      experiment.id = info_.ids[next_];
      experiment.values.values.assign(genes, kMissing);
      for (const auto& [target, wells] : measured_[used_[next_++]]) {
        experiment.values.values[target] = -wells.sum / wells.count;
      }
    }
    return block;
  }

  std::string Locate(std::optional<std::size_t> experiment,
                     std::optional<std::size_t> gene) const override {
    if (experiment) return samples_.places[used_.at(*experiment)];
    return gene ? targets_.places.at(*gene) : name_;
  }

 private:
  struct Replicates {
    double sum = 0;
    double count = 0;
  };

  void ReadWell(const TextFile& file, const Line& line) {
    const std::vector<std::string> cells = SplitCells(line.text, columns_.separator);
    const auto cell = [&](std::size_t column) {
      return column < cells.size() ? cells[column] : "";
    };
    const std::size_t width = Measure(line.text, columns_.separator).cells;
    // A footer has settings and their values instead.
    const auto first = std::find_if(cells.begin(), cells.end(), [](auto& c) { return !c.empty(); });
    const bool is_well = columns_.well == kAbsent || !cell(columns_.ct).empty() ||
                         (first != cells.end() && IsWellName(*first)) ||
                         (cells.size() > 2 && IsWellName(cell(columns_.well)));
    if (!is_well) return;
    if (&line == &file.lines().back() && width < columns_.width) {
      file.RefuseOpenEnd("the row has fewer cells than the header");
    }
    const std::string well =
        columns_.well == kAbsent ? fmt::format("line {}", line.number) : cell(columns_.well);
    const std::string sample = cell(columns_.sample);
    if (cells.size() > columns_.width || (!sample.empty() && width <= columns_.ct)) {
      file.Fail(line, {},
                fmt::format("the row has {} but the header has {}; export the results again",
                            Count(width, "cell"), columns_.width));
    }
    if (sample.empty() || cell(columns_.target).empty()) {
      unnamed_.push_back(Quoted(well));
      return;
    }
    const std::size_t target = targets_.Add(cell(columns_.target), file, line, columns_.target);
    const std::size_t index = samples_.Add(sample, file, line, columns_.sample);
    measured_.resize(samples_.names.size());
    const std::optional<double> ct = ReadCt(file, line, cell(columns_.ct));
    stored_.sum += ct.value_or(0);
    stored_.missing += ct ? 0 : 1;
    if (Simplified(cell(columns_.omit)) == "true" || IsControlRole(cell(columns_.role))) {
      set_aside_.push_back(Quoted(well));
    } else if (ct && *ct <= 0) {
      impossible_.push_back(Quoted(well));
    } else if (ct) {
      measured_[index][target].sum += *ct;
      ++measured_[index][target].count;
    }
  }

  // A Ct is never in the thousands, so a comma in it is a decimal mark.
  std::optional<double> ReadCt(const TextFile& file, const Line& line,
                               std::string_view cell) const {
    if (IsUndetermined(cell)) return std::nullopt;
    const std::optional<double> ct =
        ParseNumber(cell, cell.find(',') == std::string_view::npos ? '.' : ',');
    if (ct && *ct <= kMostCycles) return ct;
    file.Fail(line, columns_.ct,
              Quoted(cell) + " is not a number of cycles; correct it, or write Undetermined");
  }

  void ChooseSamples() {
    std::vector<std::string> unmeasured;
    for (std::size_t sample = 0; sample < samples_.names.size(); ++sample) {
      const std::string& name = samples_.names[sample];
      if (measured_[sample].empty()) {
        unmeasured.push_back(Quoted(name));
        info_.dropped.push_back(name);
        continue;
      }
      try {
        CheckText(name, "sample name");
      } catch (const Error& error) {
        throw Error(fmt::format("{}: {}", samples_.places[sample], error.what()));
      }
      used_.push_back(sample);
      info_.ids.push_back(name);
    }
    info_.experiments = used_.size();
    stored_.unused_experiments = unmeasured.size();
    info_.notes.emplace_back("averaged replicate wells, and negated Ct so that more is larger");
    NoteLeftOut(unnamed_, "well", "with no sample name or target");
    NoteLeftOut(set_aside_, "well", "marked as omitted, control or standard");
    NoteLeftOut(impossible_, "well", "with a Ct of zero or less");
    NoteLeftOut(unmeasured, "sample", "with no usable Ct");
  }

  void NoteLeftOut(std::span<const std::string> names, std::string_view noun,
                   std::string_view why) {
    if (names.empty()) return;
    info_.notes.push_back(
        fmt::format("left out {} {}: {}", Count(names.size(), noun), why, Sample(names, 12)));
  }

  std::string name_;
  WellColumns columns_;
  TableInfo info_;
  StoredTotals stored_;
  NameIndex samples_;
  NameIndex targets_;
  // For each sample, by target.
  std::vector<std::map<std::size_t, Replicates>> measured_;
  std::vector<std::string> unnamed_;
  std::vector<std::string> set_aside_;
  std::vector<std::string> impossible_;
  // The samples that become experiments.
  std::vector<std::size_t> used_;
  std::size_t next_ = 0;
};

}  // namespace

std::unique_ptr<Reader> OpenQpcr(const TextFile& file, const ReadOptions& options) {
  const std::optional<WellColumns> columns = FindWellColumns(file);
  return columns ? std::make_unique<QpcrReader>(file, *columns, options) : nullptr;
}

}  // namespace silenced
