#include "core/methods/dependencies.h"

#include <fmt/core.h>

#include "core/association/context.h"
#include "core/association/triangles.h"
#include "core/methods/signed_information.h"
#include "core/regression/stability.h"

namespace silenced {
namespace {

void InferByStability(const Problem& problem, Run& run) {
  const Standardised data(problem, run);
  const StabilityOptions options{run.Whole("resamples"), run.Whole("steps"), run.Number("alpha")};
  if (data.regulators() > 0 && data.regulators() <= options.steps) {
    run.Note(
        "warning: there are no more regulators than steps, so each is picked for every target and "
        "a high score is no sign of dependence; use a longer regulator list, or another method");
  }
  SelectStably(data, options, run, 1).Offer(run);
}

void InferByContext(const Problem& problem, Run& run) {
  OfferSignedInformation(problem, run, 1, MutualInformation, ScoreInContext);
}

void InferByTriangles(const Problem& problem, Run& run) {
  OfferSignedInformation(problem, run, 0.8, MutualInformation, [&](PairMatrix& information) {
    DropWeakestOfTriangles(information, run.Number("tolerance"), run, 0.2);
  });
}

}  // namespace

Method TigressMethod() {
  const StabilityOptions usual;
  return {"tigress",
          "How often, and how early, least-angle regression picks a regulator",
          {{"resamples",
            fmt::format("{}", usual.resamples),
            "Random halves of the experiments",
            {},
            2,
            kMostHalvings},
           {"steps",
            fmt::format("{}", usual.steps),
            "Regulators picked in each half",
            {},
            1,
            kMostLarsSteps},
           {"alpha",
            fmt::format("{}", usual.alpha),
            "The least random factor of a regulator",
            {},
            0.01,
            1,
            false}},
          InferByStability};
}

Method ClrMethod() {
  return {"clr",
          "Mutual information against the background of both genes",
          {BinsOption()},
          InferByContext};
}

Method AracneMethod() {
  return {"aracne",
          "Mutual information, less the weakest edge of each triangle",
          {BinsOption(),
           {"tolerance",
            "0.15",
            "The share by which an edge may be the weakest and stay",
            {},
            0,
            0.99,
            false}},
          InferByTriangles};
}

}  // namespace silenced
