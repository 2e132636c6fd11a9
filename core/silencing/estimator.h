// The live estimator. Each gene is regressed on the regulators under a ridge, which is the exact
// form of Barzel and Barabasi's silencing for a correlation matrix. The ridge keeps the system
// well conditioned with any number of experiments; genes that do not vary take no part. The result
// depends only on the experiments, not on their order or on the route taken. docs/method.md has
// the formulas.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include "core/data/edge.h"
#include "core/data/memory_budget.h"
#include "core/ranking/ranking.h"
#include "core/silencing/account.h"
#include "core/silencing/evidence.h"
#include "core/silencing/probe.h"
#include "core/silencing/ridge.h"
#include "core/statistics/moments.h"

namespace silenced {

// A network is published from this many degrees of freedom.
inline constexpr std::size_t kWarmUpDof = 9;

enum class Route { kNone, kWarm, kDual, kCholesky };

struct SolveReport {
  // kNone: nothing was solved, and there are no edges.
  Route route = Route::kNone;
  // Of the update, for the warm and the dual route.
  std::size_t rank = 0;
  double residual = 0;
};

// What an estimator's memory depends on.
struct Footprint {
  std::size_t regulators = 0;
  std::size_t genes = 0;
  // Experiments added or removed so far.
  std::size_t changes = 0;
  // See Roster::groups.
  std::size_t groups = 0;
  // The genes that labels have named.
  std::size_t perturbed = 0;

  // Sizes `reservation` for the estimator's peak and `extra_bytes`, or throws a refusal.
  void Reserve(Reservation& reservation, std::size_t extra_bytes) const;
};

// For one thread at a time; it runs its own loops on all.
class Estimator {
 public:
  explicit Estimator(const Study& study) : layout_(study), moments_(layout_), evidence_(layout_) {}
  Estimator(const Estimator&) = delete;
  Estimator& operator=(const Estimator&) = delete;

  const Layout& layout() const { return layout_; }

  // Add and remove experiments here, then call Commit and Solve.
  Moments& moments() { return moments_; }

  // Ends a round of changes. False if the statistics are damaged: start a new estimator.
  [[nodiscard]] bool Commit();

  // Brings the network up to date by the cheapest route that is right. Below `least_dof` it
  // solves nothing.
  SolveReport Solve(std::size_t least_dof);

  // The best edges of the last solve: by score, then regulator name, then target name.
  // `likely` is a score that `count` edges probably reach, or zero; it changes only the speed.
  std::vector<Edge> Top(std::size_t count, double likely = 0) const;
  void Offer(BestEdges& best) const;

  // The gene's best `count` regulators and best `count` targets, best first. It reads one row and
  // one column. Genes are indices into the panel.
  std::vector<Edge> Around(std::uint32_t gene, std::size_t count) const;
  // Requires a regulator and another gene. The lower the edge ranks, the more of the matrix is
  // read.
  EdgeAccount Account(std::uint32_t regulator, std::uint32_t target) const;

  // An upper bound on the number of edges.
  std::size_t pairs() const { return ranking_ ? ranking_->pairs() : 0; }

 private:
  friend class EstimatorPeer;

  Edge EdgeAt(std::size_t row, std::size_t target) const;
  std::vector<Edge> Into(std::uint32_t gene) const;
  std::vector<Edge> OutOf(std::uint32_t gene) const;
  std::size_t Rank(const Edge& edge) const;

  Route ColdRoute() const;
  bool WarmIsCheaper(std::size_t factors, std::size_t steps) const;
  SolveReport SolveCold(const std::vector<double>& variances);
  // Sweeps `change` into the response, scores it and returns the probe's residual.
  double Finish(const LowRank& change, const std::vector<double>& variances);

  Layout layout_;
  Moments moments_;
  Evidence evidence_;
  // What M has gained since the last solve; nothing if a warm start is out of the question.
  std::optional<std::vector<Factor>> change_;
  Ridge ridge_;
  TiledMatrix response_;
  Probe probe_;
  double residual_limit_ = 0;
  std::unique_ptr<Ranking> ranking_;
};

}  // namespace silenced
