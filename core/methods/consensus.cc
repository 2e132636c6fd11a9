#include "core/methods/consensus.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <set>

#include "core/association/context.h"
#include "core/association/correlation.h"
#include "core/association/information.h"
#include "core/data/parallel.h"
#include "core/methods/forests.h"
#include "core/methods/live.h"
#include "core/regression/stability.h"

namespace silenced {
namespace {

// The mean squared correlation, beyond chance, at which sparse methods get half their say.
constexpr double kHalfEntangled = 0.025;
// Prior experiments for each regulator, where the live estimator has 2.
constexpr double kLightRidge = 0.3;
constexpr double kPooledRegulators = 10;

double MeanSquare(std::span<const double> values) {
  return std::inner_product(values.begin(), values.end(), values.begin(), 0.0) /
         static_cast<double>(values.size());
}

// Near 1 where genes vary mostly on their own, and near 0 where a few shared factors move them all.
// There, a strong regulator is more often a marker of a factor than a hub.
double Independence(const PairMatrix& correlations, std::size_t dof) {
  double squares = 0;
  for (std::size_t i = 0; i < correlations.rows(); ++i) squares += MeanSquare(correlations.Row(i));
  const double shared =
      (squares - 1) / static_cast<double>(correlations.rows() - 1) - 1 / static_cast<double>(dof);
  return 1 / (1 + std::pow(std::max(shared, 0.0) / kHalfEntangled, 2));
}

double SharePerturbed(const Problem& problem, const Standardised& data) {
  std::set<std::uint32_t> perturbed;
  for (const Labels& labels : problem.labels) {
    for (const Dose& dose : DosesOf(labels, *problem.study.panel)) perturbed.insert(dose.gene);
  }
  const auto regulators = std::span(data.genes()).first(data.regulators());
  const auto count =
      std::ranges::count_if(regulators, [&](auto r) { return perturbed.contains(r); });
  return static_cast<double>(count) / static_cast<double>(regulators.size());
}

// Turns correlations into scores as the live estimator does, but under a lighter ridge.
void SilenceLightly(PairMatrix& matrix, std::size_t dof, Run& run, double share) {
  const auto regulators = static_cast<double>(matrix.regulators());
  for (std::size_t r = 0; r < matrix.regulators(); ++r) {
    matrix.Row(r)[r] += kLightRidge * regulators / static_cast<double>(dof);
  }
  Silence(matrix, SilencingForm::kExact, run, share);
  const double pooled = kPooledRegulators * MeanSquare(matrix.cells());
  for (std::size_t i = 0; i < matrix.rows() && pooled > 0; ++i) {
    const double scale = std::sqrt((regulators * MeanSquare(matrix.Row(i)) + pooled) /
                                   (regulators + kPooledRegulators));
    for (double& cell : matrix.Row(i)) cell /= scale;
  }
}

// A weighted mean of scores, each scaled to a root mean square of 1.
class ScoreMix {
 public:
  // Starts with the live score.
  ScoreMix(const Problem& problem, const Standardised& data, Run& run, double share)
      : scores_(data.genes(), data.regulators(), run),
        weights_(data.genes(), data.regulators(), run) {
    const std::unique_ptr<Estimator> estimator = SolveLive(problem, run, share);
    const std::vector<double> supports = estimator->moments().Supports();
    std::vector<std::size_t> places(problem.genes(), scores_.rows());
    for (const std::uint32_t gene : data.genes()) {
      places[gene] = supports_.size();
      supports_.push_back(supports[estimator->layout().Slot(gene)]);
    }
    BestEdges all([&](std::span<const Edge> edges) {
      for (const Edge& edge : edges) {
        const std::size_t i = places[edge.target];
        const std::size_t r = places[edge.regulator];
        if (std::max(i, r) == scores_.rows()) continue;
        scores_.Row(i)[r] = edge.score;
        weights_.Row(i)[r] = edge.weight;
      }
    });
    estimator->Offer(all);
    const double scale = Normaliser(scores_);
    for (double& score : scores_.cells()) score *= scale;
  }

  // Adds each cell's size to the `power`, times both genes' support. Spoils `part`.
  void Add(PairMatrix& part, double power, double say) {
    ParallelFor(part.rows(), part.cells().size() * 8, [&](std::size_t i) {
      for (std::size_t r = 0; r < part.regulators(); ++r) {
        double& cell = part.Row(i)[r];
        cell = r == i ? 0 : std::pow(std::abs(cell), power) * supports_[i] * supports_[r];
      }
    });
    const double scale = say * Normaliser(part);
    const std::span<const double> cells = part.cells();
    for (std::size_t i = 0; i < cells.size(); ++i) scores_.cells()[i] += scale * cells[i];
    total_say_ += say;
  }

  // Raises the edges of hubs, and between two regulators lowers the edge from the weaker one.
  void Offer(double hub_power, double direction_power, Run& run) {
    const std::size_t count = scores_.regulators();
    std::vector<double> strengths(count);
    for (std::size_t i = 0; i < scores_.rows(); ++i) {
      for (std::size_t r = 0; r < count; ++r) strengths[r] += std::pow(scores_.Row(i)[r], 4);
    }
    const double mean =
        std::reduce(strengths.begin(), strengths.end()) / static_cast<double>(count);
    if (mean == 0) return;
    std::vector<double> factors(count);
    for (std::size_t r = 0; r < count; ++r) {
      const double strength = std::pow(strengths[r] / mean, 0.25);
      factors[r] = std::pow(strength, hub_power) / total_say_;
      strengths[r] = std::pow(strength, direction_power);
    }
    const std::span<const std::uint32_t> genes = scores_.genes();
    ParallelFor(scores_.rows(), scores_.cells().size(), [&](std::size_t i) {
      const std::span<double> row = scores_.Row(i);
      for (std::size_t r = 0; r < count; ++r) {
        row[r] *= factors[r];
        if (i < count && strengths[r] < strengths[i]) row[r] *= strengths[r] / strengths[i];
      }
      run.OfferTarget(genes[i], genes.first(count), row, weights_.Row(i));
    });
  }

 private:
  static double Normaliser(PairMatrix& matrix) {
    const double square = MeanSquare(matrix.cells());
    return square > 0 ? 1 / std::sqrt(square) : 0;
  }

  PairMatrix scores_;
  PairMatrix weights_;
  std::vector<double> supports_;
  double total_say_ = 1;
};

void InferByConsensus(const Problem& problem, Run& run) {
  const Standardised data(problem, run);
  if (data.regulators() == 0 || data.genes().size() < 2) return;
  // The quick parts come first, so that a lack of memory shows before the long ones run.
  std::optional<ScoreMix> blend;
  double sparse = 0;
  double unperturbed = 1;
  if (!run.partial()) {
    blend.emplace(problem, data, run, 0.005);
    PairMatrix light = Correlate(data, run, 0.001);
    const double independence = Independence(light, problem.dof());
    // Perturbations know hubs and directions better.
    unperturbed = 1 - SharePerturbed(problem, data);
    sparse = independence * unperturbed;
    SilenceLightly(light, problem.dof(), run, 0.002);
    blend->Add(light, 1, 0.5 * (1 - independence));
    PairMatrix context = MutualInformation(data, MembersOfBatches(problem),
                                           DefaultBins(data.experiments()), run, 0.002);
    ScoreInContext(context);
    blend->Add(context, 0.5, 0.2 * unperturbed);
  }
  PairMatrix part = SelectStably(data, {}, run, 0.09);
  if (blend) blend->Add(part, 0.5, 0.05 + 0.3 * sparse);
  ForestImportances(problem, data, {.trees = run.Whole("trees")}, run, 0.9,
                    [&](std::size_t target, std::span<const double> importances) {
                      std::ranges::copy(importances, part.Row(target).begin());
                    });
  if (!blend) return;
  blend->Add(part, 0.5, 0.1 + 0.3 * unperturbed + sparse);
  blend->Offer(0.5 * sparse, 1.5 * sparse, run);
}

}  // namespace

Method ConsensusMethod() {
  return {"consensus",
          "The most accurate: the live score blended with genie3, tigress and clr",
          {{"trees", "500", "Trees for each target", {}, 1, 1e6}},
          InferByConsensus};
}

}  // namespace silenced
