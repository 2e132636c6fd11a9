#include <algorithm>
#include <functional>

#include "clients/cli/arguments.h"
#include "clients/cli/command.h"
#include "clients/cli/console.h"
#include "clients/cli/when.h"
#include "clients/cpp/client.h"
#include "clients/formats/table_writer.h"

namespace silenced {
namespace {

class HistoryCommand : public Command {
 public:
  Usage Describe() override {
    return {"history",
            "List a project's kept revisions, or one edge's score in each",
            {ProjectArgument(project_),
             {"REGULATOR", "", "With TARGET, the edge to trace",
              [this](const std::string& gene) { query_.set_regulator(gene); }},
             {"TARGET", "", "", [this](const std::string& gene) { query_.set_target(gene); }},
             TableFormatOption(format_)},
            R"(An edge's cells are empty where it was not among the kept best edges.

Example:
  silence history liver Hnf4a Apoa1)",
            [this] {
              if (query_.regulator().empty() != query_.target().empty()) {
                throw Error("an edge needs both a regulator and a target");
              }
            }};
  }

  void Run(const ClientOptions& daemon) override {
    const v1::History history = Client(daemon).History(project_, query_);
    std::vector<Column> table =
        RevisionColumns({history.revisions().begin(), history.revisions().end()});
    if (!query_.target().empty()) {
      table.push_back({"score", {history.scores().begin(), history.scores().end()}});
      table.push_back({"weight", {history.weights().begin(), history.weights().end()}});
      Column& ranks = table.emplace_back(Column{"rank"});
      for (const std::uint64_t rank : history.ranks()) {
        ranks.numbers.push_back(rank > 0 ? static_cast<double>(rank) : kMissing);
      }
    }
    if (!query_.target().empty() && std::ranges::all_of(history.ranks(), std::logical_not())) {
      Note("this pair was never among the kept edges; 'silence explain' says why");
    }
    WriteTable(table, format_, Print);
  }

 private:
  std::string project_;
  v1::HistoryRequest query_;
  EdgeFormat format_{};
};

}  // namespace

std::unique_ptr<Command> MakeHistory() { return std::make_unique<HistoryCommand>(); }

}  // namespace silenced
