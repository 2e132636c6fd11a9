// Everything that `silence infer` or a job can be asked for.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "core/data/gene_set.h"
#include "core/methods/registry.h"

namespace silenced {

// A method's network; or, with `folds` or `gene_sets`, a table that evaluates it.
struct Analysis {
  std::string method = Methods().front().name;
  RunOptions run;

  // Either of these adds each edge's bootstrap frequency and false discovery rate.
  std::size_t resamples = 0;
  // Keeps the edges whose rate is at most this.
  std::optional<double> fdr;
  // Predicts held-out experiments, in so many folds.
  std::size_t folds = 0;
  // Tests each regulator's targets for enrichment in these.
  std::vector<GeneSet> gene_sets;
  // Only the experiments with this tag, written "NAME=VALUE".
  std::string tag;
  // Gives instead the edges that differ between `tag` and this one; `fdr` then cuts their list.
  std::string versus;
  // Zero is the default.
  std::size_t permutations = 0;

  // Throws for what no problem would make right.
  void Check() const;
};

Inference Analyse(const Analysis& analysis, const Problem& problem, MemoryBudget& budget);

}  // namespace silenced
