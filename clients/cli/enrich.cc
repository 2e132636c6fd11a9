#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "clients/cli/analysis_arguments.h"
#include "clients/cli/arguments.h"
#include "clients/cli/command.h"
#include "clients/cli/console.h"
#include "clients/cli/findings.h"
#include "clients/formats/edge_reader.h"
#include "clients/formats/gene_list.h"
#include "core/data/error.h"
#include "core/data/text.h"
#include "core/evaluation/enrichment.h"
#include "proto/wire/host.h"

namespace silenced {
namespace {

class EnrichCommand : public Command {
 public:
  Usage Describe() override {
    return {"enrich",
            "Test each regulator's targets in an edge list for enrichment in gene sets",
            {{.name = "EDGES",
              .help = "An edge list; - is standard input",
              .take = [this](const std::string& path) { edges_ = path; },
              .required = true},
             {.name = "--gene-sets",
              .value = "FILE",
              .help = "The gene sets, as a GMT file",
              .take = [this](const std::string& path) { sets_ = path; },
              .required = true},
             {"--genes", "FILE", "The measured genes, one a line (default: those in EDGES)",
              [this](const std::string& path) { genes_ = path; }},
             {"--top", "K", "Use only the best K edges (default: all)",
              [this](const std::string& text) {
                if (text != "all") top_ = ParseCount(text, top_);
              }},
             TableFormatOption(format_)},
            R"(Prints a hypergeometric test for each regulator and gene set that overlap, best
first, with the false discovery rate over all tests.

Example:
  silence enrich edges.tsv --gene-sets pathways.gmt --genes measured.txt)"};
  }

  void Run(const ClientOptions& /*daemon*/) override {
    const std::vector<GeneSet> sets = ReadGeneSetsWithNotes(sets_);
    EdgeFile file = ReadEdges(edges_);
    for (const std::string& note : file.notes) Note(note);
    std::vector<std::string> genes = genes_ ? ReadGeneList(*genes_) : file.list.genes;
    const std::size_t universe = genes.size();
    Renumber(file.list.edges, GeneNumbering(genes).Add(file.list.genes));
    KeepBest(file);
    ReportUniverse(file, genes, universe);

    MemoryBudget budget(DefaultMemoryBudget());
    const Inference result = Enrichment(sets, genes, universe).Test(file.list.edges, budget);
    for (const std::string& note : result.notes) Note(note);
    PrintFindings(result, genes, format_);
  }

 private:
  void KeepBest(EdgeFile& file) const {
    std::vector<Edge>& edges = file.list.edges;
    const std::size_t absent =
        std::erase_if(edges, [](const Edge& edge) { return !(std::abs(edge.score) > 0); });
    if (absent > 0) {
      Note(fmt::format("{}: skipped {} whose score is zero or missing", file.name,
                       Count(absent, "row")));
    }
    std::stable_sort(edges.begin(), edges.end(), [](const Edge& a, const Edge& b) {
      return std::abs(a.score) > std::abs(b.score);
    });
    edges.resize(std::min(edges.size(), top_));
  }

  void ReportUniverse(const EdgeFile& file, std::span<const std::string> genes,
                      std::size_t universe) const {
    if (!genes_) {
      Note(fmt::format("the universe is the {} in {}; --genes names all that were measured",
                       Count(universe, "gene"), file.name));
    } else if (2 * (genes.size() - universe) > file.list.genes.size()) {
      throw Error(fmt::format("most genes of {} ({}) are not in {} ({}); spell them alike",
                              file.name, Sample(genes.subspan(universe)), genes_->string(),
                              Sample(genes.first(universe))));
    } else if (genes.size() > universe) {
      Note(fmt::format("{}: not in {}, and so not counted as targets: {}", file.name,
                       genes_->string(), Sample(genes.subspan(universe))));
    }
  }

  std::filesystem::path edges_;
  std::filesystem::path sets_;
  std::optional<std::filesystem::path> genes_;
  std::size_t top_ = std::numeric_limits<std::size_t>::max();
  EdgeFormat format_{};
};

}  // namespace

std::unique_ptr<Command> MakeEnrich() { return std::make_unique<EnrichCommand>(); }

}  // namespace silenced
