#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/ranking/order.h"
#include "core/ranking/ranking.h"
#include "core/statistics/moments.h"

namespace silenced {

// What labelled perturbations say of the edges out of the perturbed regulators. Their responses are
// standardised, silenced and blended with the correlation score, as far as the labels prove
// trustworthy. docs/method.md has the formulas and the reasons.
class Evidence {
 public:
  // The layout must outlive this.
  explicit Evidence(const Layout& layout) : layout_(layout) {}

  // In O(perturbed genes * genes). `variances` is as Moments gives it.
  void Update(const Moments& moments, std::span<const double> variances);

  // The regulators whose edges this scores, as slots.
  std::vector<std::uint32_t> Regulators() const;

  // Offers their edges. The ranking gives the correlation scores and the weights.
  void Offer(const Ranking& ranking, const TiledMatrix& response, BestEdges& best) const;

  // These take slots, and give nothing for a regulator whose edges this does not score.
  struct Verdict {
    double z;
    double score;
  };
  std::optional<Verdict> Judge(const Ranking& ranking, std::size_t regulator, std::size_t target,
                               double correlation_score) const;
  std::optional<std::vector<Edge>> OutOf(const Ranking& ranking, const TiledMatrix& response,
                                         std::size_t regulator) const;

 private:
  struct Responder {
    std::uint32_t slot;
    // From -1 to 1: how surely it responds, and in which direction.
    double strength;
  };
  struct Row {
    std::size_t index = 0;
    std::uint32_t slot = 0;
    // What turns the row, once divided by the deviations, into z-scores.
    double scale = 0;
    // The z-score of the perturbed gene itself.
    double own = 0;
    std::vector<Responder> responders;
  };
  // Each up to 1. `hub` grows with the direct responders. `sight` falls with the responding
  // regulators that were never perturbed, since paths through them cannot be silenced.
  struct Reach {
    double hub;
    double sight;
  };

  void Standardise(Row& row, std::size_t targets);
  // Fills `indirect` with the signed support of two-step paths.
  Reach Silence(const Row& row, std::span<double> indirect) const;
  // Turns the correlation scores of the targets from `first` on into combined ones.
  void Rescore(const Row& row, const Ranking& ranking, std::size_t first,
               std::span<double> scores) const;
  std::vector<Edge> EdgesOf(const Row& row, const Ranking& ranking, const TiledMatrix& response,
                            double least) const;
  const Row* RowOfRegulator(std::size_t slot) const;

  const Layout& layout_;
  Responses responses_;
  // By slot: one over the standard deviation without the gene's own perturbation, or zero.
  std::vector<double> inverse_deviations_;
  // The perturbed genes that vary and can be compared with something; ascending by slot.
  std::vector<Row> rows_;
  // By slot: the place in `rows_` of a regulator, or -1.
  std::vector<int> places_;
  double mean_own_square_ = 0;
};

}  // namespace silenced
