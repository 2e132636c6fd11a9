#include "clients/formats/experiment_writer.h"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <set>

#include "clients/formats/escape.h"

namespace silenced {

std::string TableHeader(std::span<const std::string> genes) {
  std::string line = "sample";
  for (const std::string& gene : genes) line.append("\t").append(TableCell(gene));
  return line + '\n';
}

std::string TableRow(const std::string& id, ValuesView values, std::size_t measured,
                     std::size_t genes) {
  std::string line = TableCell(id);
  const std::size_t start = line.size();
  constexpr std::size_t kLongestCell = 25;
  line.resize(start + 3 * genes + kLongestCell * values.values.size() + 1);
  char* end = line.data() + start;
  for (std::size_t gene = 0, entry = 0; gene < genes; ++gene) {
    double value = gene < measured ? 0 : kMissing;
    if (entry < values.values.size() && values.gene(entry) == gene) value = values.values[entry++];
    if (std::isnan(value)) {
      end = std::copy_n("\tNA", 3, end);
    } else if (value == 0) {
      end = std::copy_n("\t0", 2, end);
    } else {
      end = fmt::format_to(end, FMT_COMPILE("\t{}"), value);
    }
  }
  *end++ = '\n';
  line.resize(end - line.data());
  return line;
}

std::string SheetText(std::span<const SheetRow> rows,
                      std::span<const std::string> further_columns) {
  std::vector<std::string> lines = {"id"};
  for (const SheetRow& row : rows) lines.push_back(TableCell(row.id));
  const auto add_column = [&](const std::string& heading, bool even_if_empty,
                              const std::function<std::string(const SheetRow&)>& cell) {
    if (!even_if_empty &&
        std::all_of(rows.begin(), rows.end(), [&](auto& row) { return cell(row).empty(); })) {
      return;
    }
    lines[0].append("\t").append(TableCell(heading));
    for (std::size_t i = 0; i < rows.size(); ++i) {
      lines[i + 1].append("\t").append(TableCell(cell(rows[i])));
    }
  };

  add_column("batch", true, [](const SheetRow& row) { return row.labels.batch; });
  for (std::size_t i = 0; i < further_columns.size(); ++i) {
    add_column(further_columns[i], true, [&](const SheetRow& row) { return row.further[i]; });
  }
  for (const PerturbationKind& kind : kPerturbationKinds) {
    add_column(kind.name, false, [&](const SheetRow& row) {
      return fmt::format("{}", fmt::join(row.labels.*kind.genes, ";"));
    });
  }
  std::set<std::string> tags;
  for (const SheetRow& row : rows) {
    for (const auto& tag : row.labels.tags) tags.insert(tag.first);
  }
  for (const std::string& tag : tags) {
    add_column(tag, false, [&](const SheetRow& row) {
      const auto found = row.labels.tags.find(tag);
      return found == row.labels.tags.end() ? std::string() : found->second;
    });
  }
  return fmt::format("{}\n", fmt::join(lines, "\n"));
}

}  // namespace silenced
