#include "core/methods/analysis.h"

#include <fmt/core.h>

#include <cmath>

#include "core/conditions/condition.h"
#include "core/conditions/difference.h"
#include "core/data/error.h"
#include "core/data/text.h"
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

Inference AnalyseAll(const Analysis& analysis, const Problem& problem, MemoryBudget& budget) {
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

std::size_t PermutationsOf(const Analysis& analysis) {
  return analysis.permutations > 0 ? analysis.permutations : kDefaultPermutations;
}

void CheckComparison(const Analysis& analysis) {
  CheckTag(analysis.versus);
  if (analysis.tag.empty() || analysis.tag == analysis.versus) {
    throw Error("--versus needs a --tag that names another condition");
  }
  if (analysis.resamples > 0 || analysis.folds > 0 || !analysis.gene_sets.empty()) {
    throw Error("--versus goes with none of --bootstrap, --predict and --enrich; run them apart");
  }
  const std::size_t permutations = PermutationsOf(analysis);
  if (permutations < kFewestPermutations || permutations > kMostPermutations) {
    throw Error(
        fmt::format("--permutations takes {} to {}", kFewestPermutations, kMostPermutations));
  }
  if (analysis.fdr && *analysis.fdr < 1 / static_cast<double>(permutations + 1)) {
    throw Error(fmt::format("{} cannot show a rate as low as {}; use --permutations {:.0f} or more",
                            Count(permutations, "permutation"), *analysis.fdr,
                            std::ceil(1 / *analysis.fdr)));
  }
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
  if (!tag.empty()) CheckTag(tag);
  if (!versus.empty()) return CheckComparison(*this);
  if (permutations > 0) throw Error("--permutations goes only with --versus");
}

Inference Analyse(const Analysis& analysis, const Problem& problem, MemoryBudget& budget) {
  analysis.Check();
  if (analysis.tag.empty()) return AnalyseAll(analysis, problem, budget);
  if (!analysis.versus.empty()) {
    return InferDifference(FindMethod(analysis.method), problem, analysis.run,
                           {analysis.tag, analysis.versus, PermutationsOf(analysis), analysis.fdr},
                           budget);
  }
  const Problem condition = Restricted(problem, RowsWithTag(problem, analysis.tag));
  Inference result = AnalyseAll(analysis, condition, budget);
  result.notes.insert(result.notes.begin(),
                      fmt::format("this rests on only the {} with {}",
                                  Count(condition.experiments(), "experiment"), analysis.tag));
  return result;
}

}  // namespace silenced
