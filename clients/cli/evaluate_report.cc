#include "clients/cli/evaluate_report.h"

#include <fmt/core.h>

#include <cmath>
#include <system_error>
#include <vector>

#include "clients/cli/console.h"
#include "clients/formats/line_plot.h"
#include "core/data/error.h"
#include "core/data/text.h"

namespace silenced {
namespace {

constexpr std::array<const char*, 4> kCurveFiles = {"roc.tsv", "roc.svg", "precision_recall.tsv",
                                                    "precision_recall.svg"};

std::string MeasureCell(double value) {
  return std::isnan(value) ? "NA" : fmt::format("{:#.4g}", value);
}

// One list's two curves, as table rows and as lines to draw.
struct DrawnCurves {
  std::string roc_rows;
  std::string precision_rows;
  PlotLine roc;
  PlotLine precision;
};

DrawnCurves DrawCurves(const ScoredList& list, std::string_view role, bool stepped) {
  const Evaluation& result = list.evaluation;
  const std::string name = std::filesystem::path(list.name).filename();
  DrawnCurves drawn{
      .roc_rows = fmt::format("{}\t0\t0\t0\n", role),
      .roc = {fmt::format("AUROC {:.3f}, {}", result.areas.auroc, Quoted(name)), {{0, 0}}},
      .precision = {fmt::format("AUPR {:.3f}, {}", result.areas.aupr, Quoted(name))}};
  const CurvePoint all = result.curve.back();
  double last_recall = 0;
  for (const CurvePoint point : result.curve) {
    const double recall = point.true_pairs / all.true_pairs;
    const double false_rate = point.false_pairs() / all.false_pairs();
    drawn.roc_rows += fmt::format("{}\t{}\t{}\t{}\n", role, point.pairs, false_rate, recall);
    drawn.precision_rows +=
        fmt::format("{}\t{}\t{}\t{}\n", role, point.pairs, recall, point.precision());
    drawn.roc.points.push_back({false_rate, recall});
    // Average precision is the area under steps.
    if (stepped) drawn.precision.points.push_back({last_recall, point.precision()});
    drawn.precision.points.push_back({recall, point.precision()});
    last_recall = recall;
  }
  return drawn;
}

}  // namespace

std::string EvaluationReport::PairsSentence() const {
  const GoldStandard::Counts& counts = gold.counts();
  const std::string regulators = Count(counts.regulators, "regulator");
  const std::string targets = Count(counts.targets, "gene");
  const std::array<std::string, kPairSetNames.size()> sets = {
      fmt::format("the {} with a true edge x the {} in a true edge", regulators, targets),
      fmt::format("the {} with a true edge x all {}", regulators, targets),
      fmt::format("all pairs of {}", targets),
      "those that the gold standard lists, by DREAM5's rules"};
  const auto set = static_cast<std::size_t>(gold.set());
  return fmt::format("scored {} with {}: {} (--pairs {})",
                     Count(counts.pairs, gold.undirected() ? "unordered pair" : "ordered pair"),
                     Count(counts.true_pairs, "true edge"), sets[set], kPairSetNames[set]);
}

std::string MeasureTable(const EvaluationReport& report) {
  const auto& baseline = report.baseline;
  std::string table = baseline ? "measure\tvalue\tbaseline\n" : "measure\tvalue\n";
  const auto add = [&](std::string_view name, auto measure) {
    table += fmt::format("{}\t{}", name, MeasureCell(measure(report.list.evaluation)));
    table += baseline ? fmt::format("\t{}\n", MeasureCell(measure(baseline->evaluation))) : "\n";
  };
  add("aupr", [](const Evaluation& e) { return e.areas.aupr; });
  add("auroc", [](const Evaluation& e) { return e.areas.auroc; });
  add("early_precision", [](const Evaluation& e) { return e.early_precision; });
  add("chance_precision", [&](const Evaluation&) { return report.chance(); });
  const auto add_ratio = [&](const std::string& prefix, auto part) {
    add(prefix + "discrimination_ratio", [&](const Evaluation& e) { return part(e).ratio(); });
    if (!baseline) return;
    add(prefix + "kappa",
        [&](const Evaluation& e) { return Kappa(part(e), part(baseline->evaluation)); });
  };
  add_ratio("", [](const Evaluation& e) { return e.discrimination; });
  add_ratio("cascade_", [](const Evaluation& e) { return e.motifs.cascade; });
  add_ratio("coregulation_", [](const Evaluation& e) { return e.motifs.coregulation; });
  return table;
}

void CheckCurvesAreNew(const std::filesystem::path& folder) {
  for (const char* name : kCurveFiles) {
    std::error_code ignored;
    if (!std::filesystem::exists(folder / name, ignored)) continue;
    throw Error(fmt::format("{} exists; choose another folder, or give --overwrite",
                            (folder / name).string()));
  }
}

void WriteCurves(const EvaluationReport& report, const std::filesystem::path& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) {
    throw Error(fmt::format("cannot make the folder {}: {}", folder.string(), error.message()));
  }
  const GoldStandard::Counts& counts = report.gold.counts();
  const std::string subtitle = fmt::format("{} among {}", Count(counts.true_pairs, "true edge"),
                                           Count(counts.pairs, "pair"));
  LinePlot roc{"ROC curve", subtitle, "False positive rate", "True positive rate"};
  LinePlot precision{"Precision and recall", subtitle, "Recall", "Precision"};
  std::string roc_table = "list\trank\tfalse_positive_rate\ttrue_positive_rate\n";
  std::string precision_table = "list\trank\trecall\tprecision\n";
  const auto add = [&](const ScoredList& list, std::string_view role) {
    const DrawnCurves drawn = DrawCurves(list, role, report.gold.set() != PairSet::kListed);
    roc_table += drawn.roc_rows;
    precision_table += drawn.precision_rows;
    roc.lines.push_back(drawn.roc);
    precision.lines.push_back(drawn.precision);
  };
  add(report.list, "edges");
  if (report.baseline) add(*report.baseline, "baseline");
  roc.lines.push_back({"Chance", {{0, 0}, {1, 1}}, true});
  precision.lines.push_back({"Chance", {{0, report.chance()}, {1, report.chance()}}, true});
  const std::array texts = {roc_table, PlotSvg(roc), precision_table, PlotSvg(precision)};
  for (std::size_t i = 0; i < texts.size(); ++i) WriteFile(folder / kCurveFiles[i], texts[i]);
}

}  // namespace silenced
