#include <fmt/core.h>

#include <map>

#include "clients/cli/arguments.h"
#include "clients/cli/command.h"
#include "clients/cli/project_state.h"
#include "clients/formats/sample_sheet.h"
#include "core/data/text.h"
#include "proto/wire/convert.h"

namespace silenced {
namespace {

class RelabelCommand : public Command {
 public:
  Usage Describe() override {
    const auto take_label = [this](const std::string& text) {
      cells_.push_back(ParseAssignment(text));
    };
    return {"relabel",
            "Correct the batch, tags or perturbations of stored experiments",
            {ProjectArgument(project_),
             IdArguments(ids_, false),
             {"--batch", "NAME", "Their new batch",
              [this](const std::string& name) { cells_.emplace_back("batch", name); }},
             {.name = "--set",
              .value = "COLUMN=VALUE",
              .help = "A cell as in a sample sheet; an empty value removes the label",
              .take = take_label,
              .many = true},
             {"--samples", "FILE", "In place of IDs: a sample sheet with the new labels",
              [this](const std::string& path) { sheet_ = path; }},
             WaitFlag(wait_)},
            R"(Labels that are not named stay as they are.

Examples:
  silence relabel liver mouse12 mouse17 --batch run7 --set diet=fat
  silence relabel liver --samples corrected.csv --wait)",
            [this] {
              if (sheet_ ? !ids_.empty() || !cells_.empty() : ids_.empty() || cells_.empty()) {
                throw Error("give IDs with --batch or --set, or else only --samples");
              }
            }};
  }

  void Run(const ClientOptions& daemon) override {
    std::optional<SampleSheet> sheet;
    if (sheet_) ids_ = sheet.emplace(*sheet_).Ids();
    std::map<std::string, Labels> labels;
    for (const std::string& id : ids_) labels[id];
    Client client(daemon);
    client.Experiments(project_, false, [&](const v1::ExperimentPage& page) {
      for (const v1::StoredExperiment& one : page.experiments()) {
        if (labels.contains(one.id())) labels[one.id()] = FromWire(one.labels());
      }
    });

    v1::RelabelRequest request;
    for (auto& [id, own] : labels) {
      if (sheet) sheet->Amend(id, own);
      for (const auto& [column, value] : cells_) SetLabel(own, column, value);
      request.add_ids(id);
      *request.add_labels() = ToWire(own);
    }
    FinishEdit(client, project_, "relabelled", client.Relabel(project_, request), wait_);
  }

 private:
  std::string project_;
  std::vector<std::string> ids_;
  std::vector<std::pair<std::string, std::string>> cells_;
  std::optional<std::filesystem::path> sheet_;
  bool wait_ = false;
};

}  // namespace

std::unique_ptr<Command> MakeRelabel() { return std::make_unique<RelabelCommand>(); }

}  // namespace silenced
