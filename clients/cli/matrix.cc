#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "clients/cli/arguments.h"
#include "clients/cli/command.h"
#include "clients/cli/console.h"
#include "clients/formats/file_bytes.h"
#include "clients/formats/square_table.h"
#include "core/data/error.h"
#include "core/data/text.h"
#include "core/matrix/product.h"
#include "core/matrix/threads.h"
#include "core/silencing/dense.h"
#include "proto/wire/host.h"

namespace silenced {
namespace {

// The paper defines G_ii = 1. Many programs blank the diagonal or set it to zero instead.
void SettleDiagonalOfG(PairMatrix& g) {
  std::size_t blank = 0;
  std::size_t other = 0;
  for (std::size_t i = 0; i < g.rows(); ++i) {
    double& cell = g.Row(i)[i];
    if (std::isnan(cell) || cell == 0) {
      cell = 1;
      ++blank;
    }
    other += std::abs(cell - 1) > 1e-6 ? 1 : 0;
  }
  if (blank > 0)
    Note(fmt::format("took {} of the diagonal as 1", Count(blank, "empty or zero cell")));
  if (other > 0) {
    Note(fmt::format(
        "warning: the diagonal of G should be 1, but differs in {}; it is used as given",
        Count(other, "cell")));
  }
}

class MatrixCommand : public Command {
 public:
  Usage Describe() override {
    const auto take_form = [this](const std::string& name) {
      if (name != "exact" && name != "published") {
        throw Error(Quoted(name) + " is neither 'exact' nor 'published'");
      }
      form_ = name == "exact" ? SilencingForm::kExact : SilencingForm::kPublished;
    };
    return {
        "matrix",
        "Silence a response or correlation matrix that you already have",
        {{.name = "FILE",
          .help = "A square table G, with or without names; - is standard input",
          .take = [this](const std::string& path) { file_ = path; },
          .required = true},
         {"--form", "exact|published", "published is the paper's S11 (default exact)", take_form},
         Flag("--transpose", "The file's columns respond to its rows", transpose_),
         Flag("--as-matrix", "Print all of S as a table, laid out as G is", as_matrix_),
         ForEdgesOnly(TopOption(top_)),
         ForEdgesOnly(FormatOption(format_)),
         ThreadsOption(threads_)},
        R"(As in the paper, row i and column j hold the response of gene i to gene j, which
gives the edge from regulator j to target i. An edge's weight is its cell of the
silenced matrix S, and its score is the size of that.

Example:
  silence matrix responses.tsv --top 5000 > edges.tsv)"};
  }

  void Run(const ClientOptions& /*daemon*/) override {
    SetThreads(threads_);
    SquareTable table(file_);
    for (const std::string& note : table.notes()) Note(DisplayName(file_) + ": " + note);
    const std::vector<std::string> genes = table.genes();
    const std::size_t order = genes.size();
    const std::size_t pairs = order * (order - 1);
    const std::size_t count = as_matrix_ ? 0 : std::min(top_.value_or(pairs), pairs);
    CheckExportSize(count, Limits().export_edges);

    MemoryBudget budget(DefaultMemoryBudget());
    BestEdges best(count, genes);
    const RunOptions options;
    silenced::Run run({}, options, budget, best);
    run.NewReservation().Resize(BestEdges::Bytes(count), "this list of edges",
                                "ask for fewer with --top");
    std::vector<std::uint32_t> indices(order);
    std::iota(indices.begin(), indices.end(), 0);
    PairMatrix matrix(std::move(indices), order, run);
    Progress progress("silencing");
    std::move(table).Read(matrix.cells(), [&](double share) { progress.Update(share / 4); });
    SettleDiagonalOfG(matrix);
    if (transpose_) TransposeSquare(matrix.cells().data(), order);
    Silence(matrix, form_, run, 1);
    for (const std::string& note : run.TakeNotes()) Note(note);

    if (as_matrix_) {
      if (transpose_) TransposeSquare(matrix.cells().data(), order);
      WriteSquareTable(genes, matrix.cells(), Print);
      return;
    }
    matrix.Offer(run);
    const std::vector<Edge> edges = best.Take();
    EdgeWriter writer(format_, Print);
    writer.Write(edges, genes);
    writer.Finish();
    Note(fmt::format("{} among {}, each from a {}", Count(edges.size(), "edge"),
                     Count(order, "gene"), transpose_ ? "row to a column" : "column to a row"));
  }

 private:
  // Arguments are taken in the order in which they are declared.
  Argument ForEdgesOnly(Argument option) {
    option.take = [this, take = std::move(option.take)](const std::string& text) {
      if (as_matrix_) throw Error("it is for lists of edges; --as-matrix prints all of S as TSV");
      take(text);
    };
    return option;
  }

  std::filesystem::path file_;
  SilencingForm form_ = SilencingForm::kExact;
  bool transpose_ = false;
  bool as_matrix_ = false;
  std::optional<std::uint64_t> top_;
  EdgeFormat format_{};
  int threads_ = 0;
};

}  // namespace

std::unique_ptr<Command> MakeMatrix() { return std::make_unique<MatrixCommand>(); }

}  // namespace silenced
