#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "clients/cli/arguments.h"
#include "clients/cli/command.h"
#include "clients/cli/console.h"
#include "clients/cli/json.h"
#include "clients/cpp/client.h"

namespace silenced {
namespace {

using TextRows = std::vector<std::vector<std::string>>;

// After an empty line. The first column is aligned left, and the others right.
std::string AlignedRows(const TextRows& rows) {
  std::vector<std::size_t> widths(rows.front().size());
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text = "\n";
  for (const auto& row : rows) {
    text += fmt::format("{:<{}}", row[0], widths[0]);
    for (std::size_t i = 1; i < row.size(); ++i) text += fmt::format("  {:>{}}", row[i], widths[i]);
    text += '\n';
  }
  return text;
}

std::string SignedText(double value) { return fmt::format("{:+.4f}", value); }

std::string MeasuredText(double value) {
  return std::isnan(value) ? "missing" : fmt::format("{:.4g}", value);
}

std::string ExplanationText(const v1::Explanation& edge) {
  std::string text;
  for (const std::string& sentence : edge.summary()) text += sentence + '\n';
  if (edge.rank() == 0 && edge.correlation() == 0) return text;
  text += AlignedRows({{"score", fmt::format("{:.4f}", edge.score())},
                       {"weight", SignedText(edge.weight())},
                       {"correlation", SignedText(edge.correlation())},
                       {"  direct", SignedText(edge.direct())},
                       {"  through other regulators", SignedText(edge.indirect())}});
  TextRows mediators = {{"other regulator", "correlation with " + edge.regulator(),
                         "weight into " + edge.target(), "contribution"}};
  for (const v1::Explanation::Mediator& one : edge.mediators()) {
    mediators.push_back({one.gene(), SignedText(one.correlation()), SignedText(one.weight()),
                         SignedText(one.contribution())});
  }
  if (mediators.size() > 1) text += AlignedRows(mediators);
  TextRows points = {{"experiment", edge.regulator(), edge.target(), "influence"}};
  for (const v1::Explanation::Point& one : edge.influential()) {
    points.push_back(
        {one.perturbation().empty() ? one.id()
                                    : fmt::format("{} ({})", one.id(), one.perturbation()),
         MeasuredText(one.regulator()), MeasuredText(one.target()), SignedText(one.influence())});
  }
  return text + AlignedRows(points);
}

class ExplainCommand : public Command {
 public:
  Usage Describe() override {
    return {
        "explain",
        "Say why a project's network has, or lacks, an edge",
        {ProjectArgument(project_),
         {"REGULATOR", "", "The gene at which the edge starts",
          [this](const std::string& gene) { query_.set_regulator(gene); }, true},
         {"TARGET", "", "The gene at which it ends",
          [this](const std::string& gene) { query_.set_target(gene); }, true},
         Flag("--json", "Print one JSON object, with the values in each experiment", json_),
         {"--points", "N", "The most experiments whose values --json gives (default 2000)",
          [this](const std::string& text) { query_.set_most_points(ParseCount(text, 100'000)); }}},
        R"(Shows the pair's rank, its correlation beside its silenced weight, the other
regulators that account for the correlation, the experiments that influence it
most, and what any perturbations say. The pair need not be among the top K.

Example:
  silence explain liver Hnf4a Apoa1)"};
  }

  void Run(const ClientOptions& daemon) override {
    const v1::Explanation edge = Client(daemon).Explain(project_, query_);
    Print(json_ ? ExplanationJson(edge) : ExplanationText(edge));
  }

 private:
  std::string project_;
  v1::ExplainRequest query_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> MakeExplain() { return std::make_unique<ExplainCommand>(); }

}  // namespace silenced
