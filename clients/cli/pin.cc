#include <fmt/format.h>

#include <fstream>

#include "clients/cli/arguments.h"
#include "clients/cli/command.h"
#include "clients/cli/console.h"
#include "clients/cli/json.h"
#include "clients/cli/project_state.h"
#include "clients/cli/stored_table.h"
#include "clients/cli/when.h"
#include "clients/formats/escape.h"
#include "clients/formats/table_writer.h"
#include "proto/wire/convert.h"

namespace silenced {
namespace {

Argument PinArgument(std::string& name) {
  return {.name = "NAME",
          .help = "The pin's name",
          .take = [&](const std::string& text) { name = text; },
          .required = true};
}

v1::Pin FetchPin(Client& client, const std::string& project, const std::string& name) {
  CheckName(name, "pin name");
  return client.Pins(project, name).pins().at(0);
}

class PinAddCommand : public Command {
 public:
  Usage Describe() override {
    return {"pin add",
            "Keep the network for good, under a name",
            {ProjectArgument(project_),
             PinArgument(*request_.mutable_name()),
             {"--at", "WHEN", "A point in history (default: the network of every change so far)",
              [this](const std::string& text) { *request_.mutable_at() = ParseWhen(text); }}},
            std::string(kWhenHelp) + "\n\nExample:\n  silence pin add liver paper-v1"};
  }

  void Run(const ClientOptions& daemon) override {
    Client client(daemon);
    if (request_.at().point_case() == v1::When::POINT_NOT_SET) {
      CheckNotFailed(client.Wait(project_, client.Status(project_).sequence()));
    }
    client.Pin(project_, request_);
    Note(fmt::format("{}: pinned {} as {}", project_,
                     DescribeRevision(FetchPin(client, project_, request_.name()).revision()),
                     request_.name()));
  }

 private:
  std::string project_;
  v1::PinRequest request_;
};

class PinListCommand : public Command {
 public:
  Usage Describe() override {
    return {"pin list",
            "List a project's pins",
            {ProjectArgument(project_), TableFormatOption(format_)}};
  }

  void Run(const ClientOptions& daemon) override {
    const v1::PinList list = Client(daemon).Pins(project_);
    Column names{"name"};
    std::vector<v1::Revision> revisions;
    for (const v1::Pin& pin : list.pins()) {
      names.texts.push_back(pin.name());
      revisions.push_back(pin.revision());
    }
    std::vector<Column> table = RevisionColumns(revisions);
    table.insert(table.begin(), names);
    WriteTable(table, format_, Print);
  }

 private:
  std::string project_;
  EdgeFormat format_{};
};

class PinExportCommand : public Command {
 public:
  Usage Describe() override {
    return {"pin export",
            "Write a pin's manifest, and the files from which 'infer' gives its network",
            {ProjectArgument(project_),
             PinArgument(name_),
             {.name = "FOLDER",
              .help = "A new or empty folder",
              .take = [this](const std::string& path) { folder_ = path; },
              .required = true}},
            R"(It prints the command that gives the pinned network when run in the folder.

Example:
  silence pin export liver paper-v1 supplement/)"};
  }

  void Run(const ClientOptions& daemon) override {
    Client client(daemon);
    const v1::Pin pin = FetchPin(client, project_, name_);
    if (!std::filesystem::create_directories(folder_) && !std::filesystem::is_empty(folder_)) {
      throw Error(fmt::format("{} is not empty; choose a new folder", folder_.string()));
    }
    std::ofstream file(folder_ / "experiments.tsv");
    const StoredTable table =
        WriteStoredTable(client, project_, &pin, [&](std::string_view text) { file << text; });
    if (!file.flush()) throw Error("cannot write experiments.tsv in " + folder_.string());
    WriteFile(folder_ / "samples.tsv", SheetText(table.rows));

    // The table has only the experiments that were in use, so none is to be set aside.
    const Transform transform = TransformOf(pin.settings());
    std::string command = fmt::format(
        "silence infer experiments.tsv --genes-in columns --samples samples.tsv --quarantine off "
        "--top {} --transform {}",
        pin.settings().top(), Name(transform.kind));
    if (transform.kind == TransformKind::kAsinh) {
      command += fmt::format(" --cofactor {}", transform.cofactor);
    }
    if (!pin.regulators().empty()) {
      std::string list;
      for (const std::string& name : pin.regulators()) list += TableCell(name) + '\n';
      WriteFile(folder_ / "regulators.txt", list);
      command += " --regulators regulators.txt";
    }
    // Last, so that a folder with a manifest is whole.
    WriteFile(folder_ / "manifest.json", ManifestJson(project_, pin, table.rows, command));
    Print(command + '\n');
  }

 private:
  std::string project_;
  std::string name_;
  std::filesystem::path folder_;
};

class PinRemoveCommand : public Command {
 public:
  Usage Describe() override {
    return {"pin remove", "Forget a pin", {ProjectArgument(project_), PinArgument(name_)}};
  }

  void Run(const ClientOptions& daemon) override { Client(daemon).Unpin(project_, name_); }

 private:
  std::string project_;
  std::string name_;
};

}  // namespace

std::unique_ptr<Command> MakePinAdd() { return std::make_unique<PinAddCommand>(); }
std::unique_ptr<Command> MakePinList() { return std::make_unique<PinListCommand>(); }
std::unique_ptr<Command> MakePinExport() { return std::make_unique<PinExportCommand>(); }
std::unique_ptr<Command> MakePinRemove() { return std::make_unique<PinRemoveCommand>(); }

}  // namespace silenced
