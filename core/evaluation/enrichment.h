// Whether each regulator's targets share a gene set more often than chance would have it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "core/data/gene_set.h"
#include "core/methods/registry.h"

namespace silenced {

class Enrichment {
 public:
  // The first `universe` of `genes` could have been targets; other genes count nowhere. Throws if
  // the sets do not fit them. `sets` and `genes` must outlive it.
  Enrichment(std::span<const GeneSet> sets, std::span<const std::string> genes,
             std::size_t universe);

  // A hypergeometric test of each regulator in each set, corrected by Benjamini and Hochberg over
  // all of them. The table lists those with an overlap, best first. The edges index `genes`, best
  // first, and may repeat.
  Inference Test(std::span<const Edge> edges, MemoryBudget& budget) const;

 private:
  std::span<const GeneSet> sets_;
  std::span<const std::string> genes_;
  std::size_t universe_;
  std::vector<std::vector<std::uint32_t>> sets_of_gene_;
  // Within the universe.
  std::vector<std::size_t> sizes_;
  std::size_t matched_sets_ = 0;
  std::string match_note_;
};

}  // namespace silenced
