#include "core/methods/associations.h"

#include <fmt/core.h>

#include "core/association/correlation.h"
#include "core/association/information.h"
#include "core/association/response.h"
#include "core/association/significance.h"
#include "core/data/error.h"
#include "core/data/text.h"
#include "core/methods/signed_information.h"

namespace silenced {
namespace {

MethodOption SilencingOption() {
  return {"silencing",
          "none",
          "Rank G as it is, or silenced exactly or by the paper's S11",
          {"none", "exact", "published"}};
}

bool Silences(const Run& run) { return run.Choice("silencing") != "none"; }

// The share of the work that goes into G.
double BuildShare(const Run& run) { return Silences(run) ? 0.6 : 1; }

void SilenceAsChosen(PairMatrix& g, Run& run) {
  if (!Silences(run)) return;
  const bool exact = run.Choice("silencing") == "exact";
  Silence(g, exact ? SilencingForm::kExact : SilencingForm::kPublished, run, 1 - BuildShare(run));
}

void InferByCorrelation(const Problem& problem, Run& run, bool ranks) {
  Standardised data(problem, run);
  if (Silences(run) && data.regulators() > problem.dof()) {
    RefuseSingular(fmt::format(" ({} support at most {}, not {})",
                               Count(problem.experiments(), "experiment"),
                               Count(problem.dof(), "regulator"), data.regulators()));
  }
  const double ranking = ranks ? BuildShare(run) / 3 : 0;
  if (ranks) ReplaceByRanks(data, MembersOfBatches(problem), run, ranking);
  PairMatrix g = Correlate(data, run, BuildShare(run) - ranking);
  SilenceAsChosen(g, run);
  g.Offer(run);
}

void InferByInformation(const Problem& problem, Run& run) {
  OfferSignedInformation(problem, run, BuildShare(run),
                         Silences(run) ? NormalisedInformation : MutualInformation,
                         [&](PairMatrix& g) { SilenceAsChosen(g, run); });
}

void InferByResponse(const Problem& problem, Run& run) {
  const bool median = run.Choice("baseline") == "median";
  PairMatrix g = MeasureResponses(problem, median ? Baseline::kMedian : Baseline::kControls, run,
                                  BuildShare(run));
  SilenceAsChosen(g, run);
  g.Offer(run);
}

void InferBySignificance(const Problem& problem, Run& run) {
  if (problem.dof() < 2) throw Error("a P-value needs two more experiments than batches");
  const std::size_t shuffles = run.Whole("shuffles");
  const bool ranks = run.Choice("correlation") == "spearman";
  const double step = BuildShare(run) / static_cast<double>(shuffles + (ranks ? 3 : 2));
  Standardised data(problem, run);
  const BatchMembers batches = MembersOfBatches(problem);
  if (ranks) ReplaceByRanks(data, batches, run, step);
  PairMatrix g = Correlate(data, run, step);
  if (shuffles == 0) {
    TestByStudent(g, problem.dof(), run, step);
  } else {
    TestByShuffling(g, data, batches, shuffles, run, step * static_cast<double>(shuffles + 1));
  }
  if (Silences(run)) ToConfidence(g);
  SilenceAsChosen(g, run);
  g.Offer(run);
}

}  // namespace

Method PearsonMethod() {
  return {"pearson",
          "Pearson's correlation",
          {SilencingOption()},
          [](const Problem& problem, Run& run) { InferByCorrelation(problem, run, false); }};
}

Method SpearmanMethod() {
  return {"spearman",
          "Spearman's rank correlation",
          {SilencingOption()},
          [](const Problem& problem, Run& run) { InferByCorrelation(problem, run, true); }};
}

Method InformationMethod() {
  return {"mi",
          "Mutual information, on bins of equal frequency",
          {SilencingOption(), BinsOption()},
          InferByInformation};
}

Method ResponseMethod() {
  return {"response",
          "Each gene's change over that of a labelled, perturbed regulator",
          {SilencingOption(),
           {"baseline",
            "controls",
            "Measure from the batch's unlabelled experiments, or its median",
            {"controls", "median"}}},
          InferByResponse};
}

Method SignificanceMethod() {
  return {"significance",
          "The P-values of the correlations",
          {SilencingOption(),
           {"correlation", "pearson", "Which correlation to test", {"pearson", "spearman"}},
           {"shuffles", "0", "Random shuffles to test by; 0 is Student's t", {}, 0, 1e6}},
          InferBySignificance};
}

}  // namespace silenced
