// The vector loops over tiles. Each picks the widest instructions of the machine at run time.
#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "core/data/vectorised.h"
#include "core/matrix/tiled_matrix.h"

namespace silenced {

// out += left * right, for a strip `out` of `rows` rows and a strip `right` of `depth` rows.
void MultiplyAdd(Strided left, const double* right, std::size_t rows, std::size_t depth,
                 double* out);

void Transpose(const double* tile, double* out);

// One factor for each row of a tile.
struct RowFactors {
  const double* scale;
  const double* trust;
  const double* probe;
};

struct ColumnSums {
  std::array<double, kTile> squares{};
  std::array<double, kTile> probe{};
};

// For each column of a tile x: adds the sums of (x * scale)^2 and of x * probe to `sums`, and sets
// `peaks` to the largest |x * scale| * trust.
// Meanwhile it fetches the tile `ahead` into the cache, so that arithmetic and memory overlap.
void Summarise(const double* tile, const RowFactors& rows, ColumnSums& sums, double* peaks,
               const double* ahead);

// The name of the instruction set in use.
const char* KernelTarget();

// The kernels as compiled for one instruction set.
struct KernelSet {
  const char* name;
  decltype(&MultiplyAdd) multiply_add;
  decltype(&Transpose) transpose;
  decltype(&Summarise) summarise;
};

// Those that this machine can run, widest first.
std::vector<KernelSet> SupportedKernels();

}  // namespace silenced
