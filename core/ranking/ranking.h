#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "core/data/edge.h"
#include "core/matrix/kernels.h"
#include "core/matrix/sweep.h"
#include "core/ranking/order.h"
#include "core/statistics/layout.h"

namespace silenced {

// By slot. An edge's weight is its cell times its row's and its column's scale, which are zero for
// genes that take no part.
struct Scales {
  std::vector<double> rows;
  std::vector<double> columns;
  // A factor on the scores of a gene's edges, in and out.
  std::vector<double> trust;
  // For each row its trust, or zero if its edges are ranked elsewhere.
  std::vector<double> row_trust;
};

// Scores the edges of a response matrix: |weight| over the root-mean-square weight into the target,
// pooled with the global one, times both genes' trust. No score is known before every weight is,
// so the sweep notes the peak of each tile's columns, and Offer revisits only the few that matter.
class Ranking {
 public:
  // The layout must outlive this.
  explicit Ranking(const Layout& layout);

  // Sweeps `change` into `response` and scores the result. The same pass gives the product of
  // response^T with `probe`, which is returned. The result is the same at any thread count.
  std::vector<double> Survey(TiledMatrix& response, const LowRank& change, Scales scales,
                             std::span<const double> probe);

  // Offers the edges that could be among the best.
  void Offer(const TiledMatrix& response, BestEdges& best) const;

  // How many of the edges that Offer knows come before this one.
  std::size_t CountBetter(const TiledMatrix& response, const Edge& edge) const;
  // Of one cell, by the correlations alone.
  double Score(const TiledMatrix& response, std::size_t row, std::size_t target) const;

  // For rows that are ranked elsewhere: each slot's trust, the score of each cell of a row, and
  // the edge of a cell.
  const std::vector<double>& trust() const { return scales_.trust; }
  std::vector<double> RowScores(const TiledMatrix& response, std::size_t row) const;
  Edge EdgeAt(const TiledMatrix& response, std::size_t row, std::size_t target, double score) const;

  // An upper bound on the number of edges.
  std::size_t pairs() const { return pairs_; }

 private:
  // The place of one tile's column peaks, on either side of the diagonal.
  std::size_t PeaksAt(std::size_t band, std::size_t panel) const {
    return (panel * layout_.shape().bands + band) * kTile;
  }
  Edge EdgeOf(double cell, std::size_t row, std::size_t target, double score) const {
    return {layout_.Gene(row), layout_.Gene(target), score,
            cell * scales_.rows[row] * scales_.columns[target]};
  }
  void ScaleTargets(std::span<const double> squares);
  double Threshold(std::size_t count) const;
  template <typename Visit>
  void ForEachPeak(std::size_t panel, double least, const Visit& visit) const;

  const Layout& layout_;
  Scales scales_;
  std::size_t pairs_ = 0;
  Buffer peaks_;
  // For each tile above the diagonal, the sums of its mirror image.
  std::vector<ColumnSums> mirrored_;
  // By target: what turns a peak into a score, and its best score.
  std::vector<double> to_score_;
  std::vector<double> best_;
};

}  // namespace silenced
