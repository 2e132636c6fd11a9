#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "clients/formats/reader.h"

namespace silenced {

// Sets the label that a cell of a sheet under this heading gives. An empty cell removes it.
void SetLabel(Labels& labels, const std::string& heading, std::string cell);

// The labels of a command's experiments. Named experiments find their rows by ID, and unnamed
// ones take the other rows in order. Call Expect for every table, then Settle, then Label.
class SampleSheet {
 public:
  explicit SampleSheet(const std::filesystem::path& path);

  // Throws if the sheet lacks one of the table's named experiments.
  void Expect(const Reader& table);

  // Throws unless there is one row for each unnamed experiment. Returns a note of unused rows.
  std::optional<std::string> Settle();

  // Gives the next experiment its labels, and its ID if it has none and the sheet does.
  void Label(Experiment& experiment);

  // For relabelling. Throws if the sheet has no IDs.
  std::vector<std::string> Ids() const;
  // Overwrites the labels for which the sheet has a column with those of this ID's row.
  void Amend(const std::string& id, Labels& labels) const;

 private:
  struct Row {
    std::size_t line = 0;
    std::string id;
    Labels labels;
    bool claimed = false;
  };

  void RestoreBlankRows();

  std::string name_;
  std::vector<std::string> headings_;
  bool has_ids_ = false;
  std::vector<Row> rows_;
  // The lines below the header that are not comments, blank ones included.
  std::vector<std::size_t> body_lines_;
  std::unordered_map<std::string, std::size_t> row_of_id_;
  std::size_t unnamed_ = 0;
  std::size_t next_unclaimed_ = 0;
};

}  // namespace silenced
