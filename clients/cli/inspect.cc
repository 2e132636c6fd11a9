#include <fmt/core.h>

#include "clients/cli/arguments.h"
#include "clients/cli/command.h"
#include "clients/cli/console.h"
#include "clients/cli/json.h"
#include "clients/formats/inspection.h"
#include "core/data/error.h"
#include "core/data/text.h"

namespace silenced {
namespace {

std::string DescribeInspection(const Inspection& inspection) {
  const TableInfo& table = inspection.table;
  std::string text = inspection.file + '\n';
  const auto add = [&](std::string_view label, std::string_view value) {
    text += fmt::format("  {:13}{}\n", label, value);
  };
  const auto list = [](std::span<const std::string> names) {
    return names.empty() ? "none" : fmt::format("{}: {}", names.size(), Sample(names));
  };
  add("format", table.format);
  if (table.genes_in) add("genes in", *table.genes_in == Axis::kRows ? "rows" : "columns");
  add("genes", list(table.genes));
  add("experiments", table.named ? list(table.ids) : fmt::format("{}, unnamed", table.experiments));
  add("missing", Count(inspection.stored.missing, "value"));
  add("transform", Name(inspection.transform));
  add("repeated", list(inspection.repeated_genes));
  if (inspection.refusal.empty()) {
    add("suspicious", list(inspection.suspicious));
  } else {
    add("refused", inspection.refusal);
  }
  for (const std::string& note : table.notes) add("note", note);
  return text;
}

class InspectCommand : public Command {
 public:
  Usage Describe() override {
    return {"inspect",
            "Say what files are and how they would be read, with no daemon",
            {FilesArgument(files_), GenesInOption(options_.genes_in),
             Flag("--json", "Print one JSON object a file, each on a line", json_)},
            R"(Judges each file as the first data of a new project. Suspicious experiments are
those that would be quarantined.

Example:
  silence inspect counts.tsv plate7.xlsx)"};
  }

  void Run(const ClientOptions& /*daemon*/) override {
    std::size_t unread = 0;
    for (const std::filesystem::path& file : files_) {
      Inspection inspection;
      try {
        Progress progress("reading");
        inspection = Inspect(file, options_, [&](double share) { progress.Update(share); });
      } catch (const Error& error) {
        if (files_.size() == 1) throw;
        Note(error.what());
        ++unread;
        continue;
      }
      Print(json_ ? InspectionJson(inspection) : DescribeInspection(inspection));
    }
    if (unread > 0) {
      throw Error(fmt::format("could not read {} of {}", unread, Count(files_.size(), "file")));
    }
  }

 private:
  std::vector<std::filesystem::path> files_;
  ReadOptions options_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> MakeInspect() { return std::make_unique<InspectCommand>(); }

}  // namespace silenced
