#include "clients/cli/stored_table.h"

#include <algorithm>
#include <utility>

#include "clients/cli/console.h"
#include "core/data/parallel.h"
#include "proto/wire/convert.h"

namespace silenced {

StoredTable WriteStoredTable(Client& client, const std::string& project, const v1::Pin* pin,
                             const TextSink& sink) {
  const auto total = static_cast<double>(pin != nullptr ? pin->revision().experiments()
                                                        : client.Status(project).experiments());
  Progress progress("exporting");
  StoredTable table;
  bool first = true;
  const auto write = [&](const v1::ExperimentPage& page) {
    // After the first page, so that the panel covers every experiment of that moment.
    if (std::exchange(first, false)) {
      const v1::Genes panel = client.Genes(project, pin != nullptr ? pin->genes() : 0);
      table.genes = panel.genes_size();
      sink(TableHeader(std::vector(panel.genes().begin(), panel.genes().end())));
    }
    std::vector<std::string> lines(page.experiments_size());
    ParallelFor(lines.size(), lines.size() * table.genes * 8, [&](std::size_t i) {
      const v1::StoredExperiment& one = page.experiments(static_cast<int>(i));
      lines[i] = TableRow(one.id(), View(one.values()), one.genes(), table.genes);
    });
    for (const std::string& line : lines) sink(line);
    for (const v1::StoredExperiment& one : page.experiments()) {
      table.rows.push_back({one.id(), FromWire(one.labels())});
    }
    progress.Update(static_cast<double>(table.rows.size()) / std::max(total, 1.0));
  };
  client.Experiments(project, true, write, pin != nullptr ? pin->name() : "");
  return table;
}

}  // namespace silenced
