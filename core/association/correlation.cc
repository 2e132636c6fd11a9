#include "core/association/correlation.h"

#include <algorithm>

#include "core/matrix/product.h"

namespace silenced {

PairMatrix Correlate(const Standardised& data, Run& run, double share) {
  PairMatrix correlations(data.genes(), data.regulators(), run);
  CorrelateWith(data, data.data(), correlations, run, share);
  for (std::size_t i = 0; i < data.regulators(); ++i) correlations.Row(i)[i] = 1;
  return correlations;
}

void CorrelateWith(const Standardised& data, const double* regulators, PairMatrix& out, Run& run,
                   double share) {
  constexpr std::size_t kBlockRows = 512;
  const std::size_t depth = data.experiments();
  for (std::size_t first = 0; first < out.rows(); first += kBlockRows) {
    const std::size_t rows = std::min(kBlockRows, out.rows() - first);
    MultiplyInto({data.Column(first).data(), depth, 1}, {regulators, 1, depth},
                 {rows, depth, std::min(first + rows, out.regulators())}, out.Row(first).data(),
                 out.regulators());
    run.Advance(share * static_cast<double>(rows) / static_cast<double>(out.rows()));
  }
  MirrorLower(out.cells().data(), out.regulators());
}

}  // namespace silenced
