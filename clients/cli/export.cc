#include <fmt/core.h>

#include "clients/cli/arguments.h"
#include "clients/cli/command.h"
#include "clients/cli/console.h"
#include "clients/cpp/client.h"
#include "clients/formats/experiment_writer.h"
#include "core/data/parallel.h"
#include "core/data/text.h"
#include "proto/wire/convert.h"

namespace silenced {
namespace {

class ExportCommand : public Command {
 public:
  Usage Describe() override {
    return {"export",
            "Print a project's stored experiments as a table",
            {ProjectArgument(project_),
             {"--sheet", "FILE", "Also write their labels there, as a sample sheet",
              [this](const std::string& path) { sheet_ = path; }}},
            R"(The table has one experiment a row, with untransformed values. Quarantined
experiments are in it; retracted ones are not.

Example:
  silence export liver --sheet samples.tsv > table.tsv)"};
  }

  void Run(const ClientOptions& daemon) override {
    Client client(daemon);
    const auto total = static_cast<double>(client.Status(project_).experiments());
    Progress progress("exporting");
    std::vector<std::string> genes;
    std::vector<SheetRow> rows;
    bool first = true;
    bool labelled = false;
    client.Experiments(project_, true, [&](const v1::ExperimentPage& page) {
      // After the first page, so that the panel covers every experiment of that moment.
      if (std::exchange(first, false)) {
        const v1::Genes panel = client.Genes(project_);
        genes.assign(panel.genes().begin(), panel.genes().end());
        Print(TableHeader(genes));
      }
      PrintRows(page, genes.size());
      for (const v1::StoredExperiment& one : page.experiments()) {
        labelled |=
            rows.emplace_back(SheetRow{one.id(), FromWire(one.labels())}).labels != Labels();
      }
      progress.Update(static_cast<double>(rows.size()) / std::max(total, 1.0));
    });
    if (sheet_) WriteFile(*sheet_, SheetText(rows));
    Note(fmt::format("exported {} of {}{}", Count(rows.size(), "experiment"),
                     Count(genes.size(), "gene"),
                     labelled && !sheet_ ? "; --sheet FILE also writes their labels" : ""));
  }

 private:
  static void PrintRows(const v1::ExperimentPage& page, std::size_t genes) {
    std::vector<std::string> lines(page.experiments_size());
    ParallelFor(lines.size(), lines.size() * genes * 8, [&](std::size_t i) {
      const v1::StoredExperiment& one = page.experiments(static_cast<int>(i));
      lines[i] = TableRow(one.id(), View(one.values()), one.genes(), genes);
    });
    for (const std::string& line : lines) Print(line);
  }

  std::string project_;
  std::optional<std::filesystem::path> sheet_;
};

}  // namespace

std::unique_ptr<Command> MakeExport() { return std::make_unique<ExportCommand>(); }

}  // namespace silenced
