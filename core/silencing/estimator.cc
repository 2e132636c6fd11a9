#include "core/silencing/estimator.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/data/error.h"
#include "core/data/text.h"

namespace silenced {
namespace {

// A warm solve may leave this residual, or ten times the cold solve's if that is more.
constexpr double kResidualFloor = 1e-11;

// Multiply-adds, roughly, for an update of this rank and for the Cholesky route.
double UpdateCost(const Shape& shape, std::size_t rank) {
  const auto k = static_cast<double>(rank);
  return k *
         (static_cast<double>(shape.cells()) + 1.5 * k * static_cast<double>(shape.rows()) + k * k);
}

double CholeskyCost(const Shape& shape, std::size_t factors) {
  return static_cast<double>(factors + shape.rows()) * static_cast<double>(shape.cells());
}

}  // namespace

void Footprint::Reserve(Reservation& reservation, std::size_t extra_bytes) const {
  const Shape shape = Layout::ShapeFor(regulators, genes);
  const std::size_t factors = changes + groups;
  // Beside the response and its ranking: the factors and the dual's work space, or the dense
  // co-moments and the factors being folded into them.
  const std::size_t statistics =
      factors <= Scatter::MostFactors(shape)
          ? factors * (shape.columns() + 3 * shape.rows() + 3 * factors)
          : shape.cells() + (Scatter::MostFactors(shape) + 256) * shape.columns();
  const std::size_t doubles =
      shape.cells() / 8 * 9 + statistics + (4 * groups + 3 * perturbed) * shape.columns();
  reservation.Resize(
      doubles * sizeof(double) + extra_bytes,
      fmt::format("a network of {} by {}", Count(regulators, "regulator"), Count(genes, "gene")),
      regulators == genes ? "give a regulator list (--regulators), or use fewer genes"
                          : "use a shorter regulator list, or fewer genes");
}

bool Estimator::Commit() {
  std::optional<std::vector<Factor>> latest = moments_.Commit();
  if (change_ && latest) {
    change_->insert(change_->end(), latest->begin(), latest->end());
  } else {
    change_.reset();
  }
  return !moments_.Damaged();
}

SolveReport Estimator::Solve(std::size_t least_dof) {
  const std::optional<std::vector<Factor>> change = std::exchange(change_, std::nullopt);
  std::vector<double> variances;
  std::optional<std::vector<RidgeStep>> steps;
  if (moments_.dof() >= least_dof) {
    variances = moments_.Variances();
    steps = ridge_.MoveTo(std::span(variances).first(layout_.shape().rows()));
  }
  if (variances.empty() || ridge_.active() == 0) {
    ranking_.reset();
    return {};
  }

  evidence_.Update(moments_, variances);
  SolveReport report;
  if (change && steps && WarmIsCheaper(change->size(), steps->size())) {
    probe_.Add(*change);
    const LowRank update = SolveWarm(response_, *change, *steps);
    report = {Route::kWarm, update.rank, Finish(update, variances)};
  }
  if (report.route != Route::kWarm || report.residual > residual_limit_) {
    report = SolveCold(variances);
  }
  change_.emplace();
  return report;
}

std::vector<Edge> Estimator::Top(std::size_t count, double likely) const {
  BestEdges best(count, layout_.panel().genes());
  best.Expect(likely);
  Offer(best);
  std::vector<Edge> edges = best.Take();
  return likely > 0 && edges.size() < count ? Top(count) : std::move(edges);
}

void Estimator::Offer(BestEdges& best) const {
  if (!ranking_) return;
  ranking_->Offer(response_, best);
  evidence_.Offer(*ranking_, response_, best);
}

Route Estimator::ColdRoute() const {
  const Shape& shape = layout_.shape();
  const std::size_t factors = moments_.factors();
  return moments_.dense().empty() && factors <= Scatter::MostFactors(shape) ? Route::kDual
                                                                            : Route::kCholesky;
}

bool Estimator::WarmIsCheaper(std::size_t factors, std::size_t steps) const {
  const Shape& shape = layout_.shape();
  // Each new factor takes a second product, with the response as it was.
  const double warm =
      UpdateCost(shape, factors + steps) + static_cast<double>(factors * shape.cells());
  return warm < (ColdRoute() == Route::kDual ? UpdateCost(shape, moments_.factors())
                                             : CholeskyCost(shape, moments_.factors()));
}

SolveReport Estimator::SolveCold(const std::vector<double>& variances) {
  const Shape& shape = layout_.shape();
  ridge_ = Ridge(std::span(variances).first(shape.rows()));
  const std::vector<Factor> factors = moments_.Factors();
  probe_ = Probe(moments_.dense(), factors, ridge_.held(), shape);
  if (response_.empty()) response_ = TiledMatrix(shape);

  const Route route = ColdRoute();
  LowRank update;
  if (route == Route::kDual) {
    update = SolveDual(response_, factors, ridge_.held());
  } else {
    SolveCholesky(response_, moments_.dense(), factors, ridge_.held());
  }
  const double residual = Finish(update, variances);
  if (!std::isfinite(residual)) throw Error(ErrorCode::kInternal, "the solution is not finite");
  residual_limit_ = std::max(kResidualFloor, 10 * residual);
  return {route, update.rank, residual};
}

double Estimator::Finish(const LowRank& change, const std::vector<double>& variances) {
  const std::vector<double> diagonal = DiagonalAfter(response_, change);
  Scales scales{.rows = std::vector<double>(diagonal.size()),
                .columns = std::vector<double>(variances.size()),
                .trust = moments_.Supports()};
  std::vector<double> squares(variances.size());
  const auto dof = static_cast<double>(moments_.dof());
  for (std::size_t slot = 0; slot < variances.size(); ++slot) {
    if (variances[slot] == 0) continue;
    squares[slot] = variances[slot] * dof;
    const double deviation = std::sqrt(variances[slot]);
    scales.columns[slot] = 1 / deviation;
    if (slot < diagonal.size()) {
      // A regulator's own regression is -K_rt / K_tt, and its row is corrected for the rounding.
      scales.columns[slot] /= -diagonal[slot];
      scales.rows[slot] =
          deviation / (1 + (ridge_.exact()[slot] - ridge_.held()[slot]) * diagonal[slot]);
    }
  }
  scales.row_trust = scales.trust;
  for (const std::uint32_t slot : evidence_.Regulators()) scales.row_trust[slot] = 0;
  if (!ranking_) ranking_ = std::make_unique<Ranking>(layout_);
  const std::vector<double> output =
      ranking_->Survey(response_, change, std::move(scales), probe_.Input(ridge_.held()));
  return probe_.Residual(output, ridge_.held(), squares);
}

}  // namespace silenced
