#include "core/methods/analysis.h"

#include <fmt/core.h>

#include "core/data/error.h"
#include "core/evaluation/enrichment.h"
#include "core/evaluation/prediction.h"
#include "core/resampling/confidence.h"

namespace silenced {
namespace {

Inference InferAsAsked(const Analysis& analysis, const Problem& problem, MemoryBudget& budget) {
  const Method& method = FindMethod(analysis.method);
  if (analysis.resamples == 0 && !analysis.fdr) return Infer(method, problem, analysis.run, budget);
  const std::size_t resamples = analysis.resamples > 0 ? analysis.resamples : kDefaultResamples;
  return InferWithConfidence(method, problem, analysis.run, {resamples, analysis.fdr}, budget);
}

}  // namespace

void Analysis::Check() const {
  FindMethod(method).Settle(run.options);
  if (resamples != 0 && (resamples < kFewestResamples || resamples > kMostResamples)) {
    throw Error(
        fmt::format("--bootstrap takes {} to {} resamples", kFewestResamples, kMostResamples));
  }
  if (fdr && !(*fdr > 0 && *fdr < 1)) {
    throw Error("--fdr takes a rate between 0 and 1, such as 0.05");
  }
  if (folds == 1 || folds > kMostFolds) {
    throw Error(fmt::format("--predict takes 2 to {} folds", kMostFolds));
  }
  if (folds > 0 && (resamples > 0 || fdr || !gene_sets.empty())) {
    throw Error("--predict goes with none of --bootstrap, --fdr and --enrich; run them apart");
  }
}

Inference Analyse(const Analysis& analysis, const Problem& problem, MemoryBudget& budget) {
  analysis.Check();
  if (analysis.folds > 0) {
    return PredictHeldOut(FindMethod(analysis.method), problem, analysis.run, analysis.folds,
                          budget);
  }
  if (analysis.gene_sets.empty()) return InferAsAsked(analysis, problem, budget);

  // Sets that do not fit are refused before the long work.
  const Enrichment enrichment(analysis.gene_sets, problem.study.panel->genes(), problem.genes());
  const Inference network = InferAsAsked(analysis, problem, budget);
  if (analysis.run.pieces != nullptr && analysis.run.pieces->partial()) return {};
  Inference result = enrichment.Test(network.edges, budget);
  result.notes.insert(result.notes.begin(), network.notes.begin(), network.notes.end());
  return result;
}

}  // namespace silenced
