#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <unordered_set>

#include "clients/cli/arguments.h"
#include "clients/cli/command.h"
#include "clients/cli/console.h"
#include "clients/cli/evaluate_report.h"
#include "clients/cli/json.h"
#include "clients/formats/edge_reader.h"
#include "clients/formats/gene_list.h"
#include "clients/formats/names.h"
#include "core/data/error.h"
#include "core/data/text.h"

namespace silenced {
namespace {

PairSet ParsePairSet(const std::string& name) {
  for (std::size_t i = 0; i < kPairSetNames.size(); ++i) {
    if (kPairSetNames[i] == name) return static_cast<PairSet>(i);
  }
  throw Error(fmt::format("{} is not gold, regulators, all or listed", Quoted(name)));
}

EdgeFile WithNotesShown(EdgeFile file) {
  for (const std::string& note : file.notes) Note(note);
  return file;
}

// Counts and reports the true rows with a gene that `listed` lacks. Both files are numbered by
// `genes`, which starts with the genes of `listed`.
std::size_t ReportUnmatchedGold(const EdgeFile& gold, const EdgeFile& listed,
                                std::span<const std::string> genes) {
  const std::size_t known = listed.list.genes.size();
  std::size_t true_rows = 0;
  std::size_t unmatched = 0;
  std::vector<bool> seen(genes.size());
  std::vector<std::string> absent;
  bool any_known = false;
  for (const Edge& row : gold.list.edges) {
    any_known |= std::min(row.regulator, row.target) < known;
    if (row.score == 0) continue;
    ++true_rows;
    if (std::max(row.regulator, row.target) >= known) ++unmatched;
    for (const std::uint32_t gene : {row.regulator, row.target}) {
      if (gene >= known && !seen[gene]) absent.push_back(genes[gene]);
      seen[gene] = true;
    }
  }
  if (!any_known) {
    throw Error(fmt::format("{} ({}) and {} ({}) share no gene; give both the same kind of name",
                            listed.name, Sample(listed.list.genes), gold.name,
                            Sample(gold.list.genes)));
  }
  if (unmatched == 0) return 0;
  Note(fmt::format("{}: {} of {} unmatched and counted as missed, as {} never names {}", gold.name,
                   unmatched, Count(true_rows, "true row"), listed.name, Sample(absent)));
  std::unordered_set<std::string> simplified;
  for (const std::string& name : listed.list.genes) simplified.insert(Simplified(name));
  std::erase_if(absent, [&](const auto& name) { return !simplified.contains(Simplified(name)); });
  if (!absent.empty()) {
    Note(fmt::format("names must match exactly, and these differ only in case or punctuation: {}",
                     Sample(absent)));
  }
  return unmatched;
}

// Reports the genes of `listed` that the gold standard has only in another spelling.
void ReportStraySpellings(const EdgeFile& gold, const EdgeFile& listed) {
  const std::unordered_set<std::string> exact(gold.list.genes.begin(), gold.list.genes.end());
  std::unordered_set<std::string> simplified;
  for (const std::string& name : gold.list.genes) simplified.insert(Simplified(name));
  std::vector<std::string> strays;
  for (const std::string& name : listed.list.genes) {
    if (!exact.contains(name) && simplified.contains(Simplified(name))) strays.push_back(name);
  }
  if (strays.empty()) return;
  Note(fmt::format(
      "{}: taken as other genes than those of {} that differ in case or punctuation: {}",
      listed.name, gold.name, Sample(strays)));
}

void ReportGoldRows(const std::string& name, const GoldStandard::Counts& counts) {
  const auto report = [&](std::size_t count, std::string_view noun, std::string_view fate) {
    if (count > 0) Note(fmt::format("{}: {} {}", name, Count(count, noun), fate));
  };
  report(counts.repeated_rows, "repeated row", "counted once");
  report(counts.contradictions, "pair", "given as both true and false counted as true");
  report(counts.self_loops, "edge", "from a gene to itself not scored");
}

ScoredList ScoreEdgeFile(const EdgeFile& file, const GoldStandard& gold) {
  const std::vector<Edge>& edges = file.list.edges;
  const auto note = [&](const std::string& text) { Note(fmt::format("{}: {}", file.name, text)); };
  Evaluation result = Evaluate(edges, gold);
  if (!file.has_scores) {
    note("it has no scores, so its order is the ranking and there are no discrimination ratios");
    for (Discrimination* part :
         {&result.discrimination, &result.motifs.cascade, &result.motifs.coregulation}) {
      part->direct = part->indirect = std::numeric_limits<double>::quiet_NaN();
    }
  }
  if (gold.set() == PairSet::kListed) {
    if (edges.size() > kDream5Edges) {
      note(fmt::format("DREAM5's rules rank only the first {}", Count(kDream5Edges, "edge")));
    }
    if (!std::is_sorted(edges.begin(), edges.end(),
                        [](const Edge& a, const Edge& b) { return a.score > b.score; })) {
      note("its scores do not descend, and by DREAM5's rules only the order counts; sort it");
    }
  } else if (std::any_of(edges.begin(), edges.end(), [](const Edge& e) { return e.score < 0; })) {
    note("scores below 0 rank lowest; --by weight ranks by magnitude");
  }
  if (result.repeated_edges > 0) {
    note(Count(result.repeated_edges, "repeated edge") + " counted once, at the best place");
  }
  if (const std::size_t unranked = gold.counts().pairs - result.ranked_pairs) {
    note(Count(unranked, "scored pair") + " not in it ranked last");
  }
  return {file.name, std::move(result)};
}

class EvaluateCommand : public Command {
 public:
  Usage Describe() override {
    return {
        "evaluate",
        "Score an edge list against a known network",
        {{"EDGES", "", "Rows of regulator, target and score; - is standard input",
          [this](const std::string& path) { edges_ = path; }, true},
         {"--gold", "FILE", "The true edges; or pairs with a third column of 1 or 0",
          [this](const std::string& path) { gold_ = path; }, true},
         {"--baseline", "EDGES", "A list to compare with, such as G before silencing; gives kappa",
          [this](const std::string& path) { baseline_ = path; }},
         {"--pairs", "SET", "Which pairs to score: gold, regulators, all or listed",
          [this](const std::string& name) { pairs_ = ParsePairSet(name); }},
         {"--genes", "FILE", "More genes for --pairs all or regulators, which no edge names",
          [this](const std::string& path) { genes_ = path; }},
         Flag("--undirected", "Score each pair once, by its better direction", undirected_),
         {"--by", "COLUMN", "score (default), or weight for the weight's magnitude",
          [this](const std::string& name) {
            by_weight_ = name == "weight";
            if (!by_weight_ && name != "score") throw Error("it must be score or weight");
          }},
         {"--curves", "DIR", "Write the ROC and precision-recall curves there, as TSV and SVG",
          [this](const std::string& path) { curves_ = path; }},
         Flag("--overwrite", "Replace curves that are already there", overwrite_),
         Flag("--json", "Print JSON", json_)},
        R"(The sets of pairs:
  gold        regulators with a true edge x genes in a true edge
  regulators  regulators with a true edge x all genes
  all         all genes x all genes
  listed      the gold standard's own rows, by DREAM5's rules
The default is listed if the gold standard has false rows; otherwise all if over
three quarters of the genes in EDGES regulate, and gold if not. To compare
several lists, state --pairs.

Example:
  silence infer counts.tsv --top all | silence evaluate - --gold known.tsv)",
        [this] {
          if ((edges_ == "-") + (gold_ == "-") + (baseline_ == "-") + (genes_ == "-") > 1) {
            throw Error("only one file can come from standard input");
          }
        }};
  }

  void Run(const ClientOptions& /*daemon*/) override {
    if (curves_ && !overwrite_) CheckCurvesAreNew(*curves_);
    EdgeFile rows = WithNotesShown(ReadGoldStandard(gold_));
    const EdgeFile listed = Read(edges_);
    std::vector<std::string> genes = listed.list.genes;
    GeneNumbering numbering(genes);
    Renumber(rows.list.edges, numbering.Add(rows.list.genes));
    ReportStraySpellings(rows, listed);
    const std::size_t unmatched = ReportUnmatchedGold(rows, listed, genes);
    if (genes_) numbering.Add(ReadGeneList(*genes_));
    std::optional<EdgeFile> baseline;
    if (baseline_) {
      baseline = Read(*baseline_);
      Renumber(baseline->list.edges, numbering.Add(baseline->list.genes));
    }

    const GoldStandard gold(
        rows.list.edges, genes.size(),
        pairs_ ? *pairs_ : SuitablePairs(rows.list.edges, listed.list.edges, genes.size()),
        undirected_);
    ReportGoldRows(rows.name, gold.counts());
    EvaluationReport report{gold, unmatched, ScoreEdgeFile(listed, gold)};
    if (baseline) report.baseline = ScoreEdgeFile(*baseline, gold);
    Note(report.PairsSentence());
    if (curves_) WriteCurves(report, *curves_);
    Print(json_ ? EvaluationJson(report) : MeasureTable(report));
  }

 private:
  EdgeFile Read(const std::filesystem::path& path) const {
    EdgeFile file = WithNotesShown(ReadEdges(path));
    std::vector<Edge>& edges = file.list.edges;
    if (by_weight_) {
      for (Edge& edge : edges) edge.score = std::abs(edge.weight);
    }
    if (const auto count =
            std::erase_if(edges, [](const Edge& e) { return std::isnan(e.score); })) {
      Note(fmt::format("{}: left out {} with no score", file.name, Count(count, "edge")));
    }
    return file;
  }

  std::filesystem::path edges_;
  std::filesystem::path gold_;
  std::optional<std::filesystem::path> baseline_;
  std::optional<std::filesystem::path> genes_;
  std::optional<std::filesystem::path> curves_;
  std::optional<PairSet> pairs_;
  bool undirected_ = false;
  bool by_weight_ = false;
  bool overwrite_ = false;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> MakeEvaluate() { return std::make_unique<EvaluateCommand>(); }

}  // namespace silenced
