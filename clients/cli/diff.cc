#include <fmt/core.h>

#include <limits>

#include "clients/cli/arguments.h"
#include "clients/cli/command.h"
#include "clients/cli/console.h"
#include "clients/cli/when.h"
#include "clients/cpp/client.h"
#include "clients/formats/table_writer.h"
#include "core/data/text.h"
#include "proto/wire/convert.h"

namespace silenced {
namespace {

class DiffCommand : public Command {
 public:
  Usage Describe() override {
    return {
        "diff",
        "Print the edges that entered, left or changed between two points in history",
        {ProjectArgument(project_),
         {.name = "BEFORE",
          .help = "The earlier point",
          .take = [this](const std::string& text) { *query_.mutable_before() = ParseWhen(text); },
          .required = true},
         {"AFTER", "", "The later point (default now)",
          [this](const std::string& text) { *query_.mutable_after() = ParseWhen(text); }},
         {"--top", "K", "How many of the best edges to compare (default: the project's K)",
          [this](const std::string& text) {
            query_.set_top(ParseCount(text, std::numeric_limits<std::uint64_t>::max()));
          }},
         TableFormatOption(format_)},
        std::string(kWhenHelp) + "\n\nExample:\n  silence diff liver 7d"};
  }

  void Run(const ClientOptions& daemon) override {
    const v1::Diff diff = Client(daemon).Diff(project_, query_);
    Add("entered", diff.entered());
    Add("left", diff.left());
    Add("changed", diff.changed());
    WriteTable(table_, format_, Print);
    Note(fmt::format("from {} to {}, of the best {}: {} entered, {} left, {} changed",
                     DescribeRevision(diff.before()), DescribeRevision(diff.after()),
                     Count(diff.top(), "edge"), diff.entered().scores_size(),
                     diff.left().scores_size(), diff.changed().scores_size()));
  }

 private:
  void Add(const std::string& change, const v1::EdgeList& list) {
    for (int row = 0; const Edge& edge : FromWire(list)) {
      table_[0].texts.push_back(change);
      table_[1].texts.push_back(list.genes(static_cast<int>(edge.regulator)));
      table_[2].texts.push_back(list.genes(static_cast<int>(edge.target)));
      table_[3].numbers.push_back(edge.score);
      table_[4].numbers.push_back(edge.weight);
      table_[5].numbers.push_back(list.columns().at(0).numbers().at(row));
      table_[6].numbers.push_back(list.columns().at(1).numbers().at(row++));
    }
  }

  std::string project_;
  v1::DiffRequest query_;
  EdgeFormat format_{};
  std::vector<Column> table_{{"change"}, {"regulator"},    {"target"},       {"score"},
                             {"weight"}, {"score_before"}, {"weight_before"}};
};

}  // namespace

std::unique_ptr<Command> MakeDiff() { return std::make_unique<DiffCommand>(); }

}  // namespace silenced
