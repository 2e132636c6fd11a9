#include <fmt/core.h>

#include <algorithm>

#include "clients/cli/arguments.h"
#include "clients/cli/command.h"
#include "clients/cli/console.h"
#include "clients/cli/stored_table.h"
#include "core/data/text.h"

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
    const auto [rows, genes] = WriteStoredTable(client, project_, nullptr, Print);
    const bool labelled =
        std::ranges::any_of(rows, [](const SheetRow& row) { return row.labels != Labels(); });
    if (sheet_) WriteFile(*sheet_, SheetText(rows));
    Note(fmt::format("exported {} of {}{}", Count(rows.size(), "experiment"), Count(genes, "gene"),
                     labelled && !sheet_ ? "; --sheet FILE also writes their labels" : ""));
  }

 private:
  std::string project_;
  std::optional<std::filesystem::path> sheet_;
};

}  // namespace

std::unique_ptr<Command> MakeExport() { return std::make_unique<ExportCommand>(); }

}  // namespace silenced
