#include "core/methods/analysis.h"

namespace silenced {

void Analysis::Check() const { FindMethod(method).Settle(run.options); }

Inference Analyse(const Analysis& analysis, const Problem& problem, MemoryBudget& budget) {
  analysis.Check();
  return Infer(FindMethod(analysis.method), problem, analysis.run, budget);
}

}  // namespace silenced
