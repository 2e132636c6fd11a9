#include "core/methods/signed_information.h"

#include <cmath>

#include "core/association/correlation.h"
#include "core/data/error.h"
#include "core/data/parallel.h"

namespace silenced {

MethodOption BinsOption() {
  return {"bins", "0", "Bins a gene; 0 is the cube root of the experiments", {}, 0, kMostBins};
}

void OfferSignedInformation(const Problem& problem, Run& run, double share,
                            decltype(&MutualInformation) measure,
                            const std::function<void(PairMatrix&)>& refine) {
  if (run.Whole("bins") == 1) throw Error("one bin holds no information; use 2 or more");
  const std::size_t bins =
      run.Whole("bins") > 0 ? run.Whole("bins") : DefaultBins(problem.experiments());
  Standardised data(problem, run);
  const BatchMembers batches = MembersOfBatches(problem);
  PairMatrix information = measure(data, batches, bins, run, 0.7 * share);
  refine(information);
  if (run.partial()) return;
  ReplaceByRanks(data, batches, run, 0.1 * share);
  const PairMatrix signs = Correlate(data, run, 0.2 * share);
  ParallelFor(information.rows(), information.cells().size(), [&](std::size_t i) {
    const std::span<double> row = information.Row(i);
    for (std::size_t j = 0; j < row.size(); ++j) row[j] = std::copysign(row[j], signs.Row(i)[j]);
  });
  information.Offer(run);
}

}  // namespace silenced
