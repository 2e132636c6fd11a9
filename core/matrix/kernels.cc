#include "core/matrix/kernels.h"

#include <algorithm>

// Highway includes this file again for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/matrix/kernels.cc"
#define HWY_DISABLED_TARGETS HWY_SSE4
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace silenced::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::CappedTag<double, 8>;
using Vector = hn::Vec<Tag>;
constexpr std::size_t kLanes = hn::MaxLanes(Tag());
// The vectors of a row that are held at once: AVX-512 has twice the registers of the others.
constexpr std::size_t kHeld = kLanes == 8 ? 4 : 2;

template <std::size_t kRows>
HWY_INLINE void MultiplyAddRows(Strided left, const double* HWY_RESTRICT right, std::size_t depth,
                                double* HWY_RESTRICT out) {
  const Tag tag;
  for (std::size_t column = 0; column < kTile; column += kHeld * kLanes) {
    Vector sums[kRows][kHeld];
    for (std::size_t i = 0; i < kRows; ++i) {
      for (std::size_t v = 0; v < kHeld; ++v) {
        sums[i][v] = hn::LoadU(tag, out + i * kTile + column + v * kLanes);
      }
    }
    for (std::size_t k = 0; k < depth; ++k) {
      Vector row[kHeld];
      for (std::size_t v = 0; v < kHeld; ++v) {
        row[v] = hn::LoadU(tag, right + k * kTile + column + v * kLanes);
      }
      for (std::size_t i = 0; i < kRows; ++i) {
        const Vector factor = hn::Set(tag, left(i, k));
        for (std::size_t v = 0; v < kHeld; ++v) sums[i][v] = hn::MulAdd(factor, row[v], sums[i][v]);
      }
    }
    for (std::size_t i = 0; i < kRows; ++i) {
      for (std::size_t v = 0; v < kHeld; ++v) {
        hn::StoreU(sums[i][v], tag, out + i * kTile + column + v * kLanes);
      }
    }
  }
}

void MultiplyAddKernel(Strided left, const double* right, std::size_t rows, std::size_t depth,
                       double* out) {
  // Both operands' parts of this depth stay in the first-level cache.
  constexpr std::size_t kDepthBlock = 64;
  for (std::size_t k = 0; k < depth; k += kDepthBlock) {
    const std::size_t part = std::min(kDepthBlock, depth - k);
    const auto from = [&](std::size_t row) {
      return Strided{&left(row, k), left.row_stride, left.column_stride};
    };
    std::size_t row = 0;
    for (; row + 4 <= rows; row += 4) {
      MultiplyAddRows<4>(from(row), right + k * kTile, part, out + row * kTile);
    }
    for (; row < rows; ++row) {
      MultiplyAddRows<1>(from(row), right + k * kTile, part, out + row * kTile);
    }
  }
}

void TransposeKernel(const double* HWY_RESTRICT tile, double* HWY_RESTRICT out) {
#if HWY_TARGET == HWY_SCALAR
  for (std::size_t i = 0; i < kTileCells; ++i) out[i] = tile[i % kTile * kTile + i / kTile];
#else
  // Parting the even cells from the odd ones, log2(lanes) times, transposes a square.
  const Tag tag;
  for (std::size_t row = 0; row < kTile; row += kLanes) {
    for (std::size_t column = 0; column < kTile; column += kLanes) {
      Vector square[kLanes];
      for (std::size_t i = 0; i < kLanes; ++i) {
        square[i] = hn::LoadU(tag, tile + (row + i) * kTile + column);
      }
      for (std::size_t round = 1; round < kLanes; round *= 2) {
        Vector next[kLanes];
        for (std::size_t i = 0; i < kLanes / 2; ++i) {
          next[i] = hn::ConcatEven(tag, square[2 * i + 1], square[2 * i]);
          next[i + kLanes / 2] = hn::ConcatOdd(tag, square[2 * i + 1], square[2 * i]);
        }
        for (std::size_t i = 0; i < kLanes; ++i) square[i] = next[i];
      }
      for (std::size_t i = 0; i < kLanes; ++i) {
        hn::StoreU(square[i], tag, out + (column + i) * kTile + row);
      }
    }
  }
#endif
}

void SummariseKernel(const double* HWY_RESTRICT tile, const RowFactors& rows, ColumnSums& sums,
                     double* HWY_RESTRICT peaks, const double* ahead) {
  const Tag tag;
  for (std::size_t column = 0; column < kTile; column += kHeld * kLanes) {
    Vector squares[kHeld];
    Vector probe[kHeld];
    Vector peak[kHeld];
    for (std::size_t v = 0; v < kHeld; ++v) {
      squares[v] = hn::LoadU(tag, &sums.squares[column + v * kLanes]);
      probe[v] = hn::LoadU(tag, &sums.probe[column + v * kLanes]);
      peak[v] = hn::Zero(tag);
    }
    for (std::size_t row = 0; row < kTile; ++row) {
      for (std::size_t v = 0; v < kHeld; ++v) {
        const Vector cell = hn::LoadU(tag, tile + row * kTile + column + v * kLanes);
        if (v * kLanes % 8 == 0)
          __builtin_prefetch(ahead + row * kTile + column + v * kLanes, 0, 2);
        const Vector scaled = hn::Mul(cell, hn::Set(tag, rows.scale[row]));
        squares[v] = hn::MulAdd(scaled, scaled, squares[v]);
        probe[v] = hn::MulAdd(cell, hn::Set(tag, rows.probe[row]), probe[v]);
        peak[v] = hn::Max(peak[v], hn::Mul(hn::Abs(scaled), hn::Set(tag, rows.trust[row])));
      }
    }
    for (std::size_t v = 0; v < kHeld; ++v) {
      hn::StoreU(squares[v], tag, &sums.squares[column + v * kLanes]);
      hn::StoreU(probe[v], tag, &sums.probe[column + v * kLanes]);
      hn::StoreU(peak[v], tag, peaks + column + v * kLanes);
    }
  }
}

KernelSet Kernels() {
  return {hwy::TargetName(HWY_TARGET), MultiplyAddKernel, TransposeKernel, SummariseKernel};
}

}  // namespace silenced::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace silenced {

// Not Highway's own dispatch: that needs libhwy.so, which spends 3 ms calibrating a timer whenever
// a program starts.
std::vector<KernelSet> SupportedKernels() {
  // Feature by feature, since Clang 14 does not know the levels x86-64-v3 and v4 here.
  [[maybe_unused]] const bool v3 = __builtin_cpu_supports("avx2") &&
                                   __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi") &&
                                   __builtin_cpu_supports("bmi2");
  [[maybe_unused]] const bool v4 =
      v3 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
      __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw");
  std::vector<KernelSet> sets;
#if HWY_TARGETS & HWY_AVX3
  if (v4) sets.push_back(N_AVX3::Kernels());
#endif
#if HWY_TARGETS & HWY_AVX2
  if (v3) sets.push_back(N_AVX2::Kernels());
#endif
#if HWY_TARGETS & HWY_SSSE3
  if (__builtin_cpu_supports("ssse3")) sets.push_back(N_SSSE3::Kernels());
#endif
  sets.push_back(HWY_STATIC_DISPATCH(Kernels)());
  return sets;
}

namespace {

const KernelSet& Widest() {
  static const KernelSet widest = SupportedKernels().front();
  return widest;
}

}  // namespace

void MultiplyAdd(Strided left, const double* right, std::size_t rows, std::size_t depth,
                 double* out) {
  Widest().multiply_add(left, right, rows, depth, out);
}

void Transpose(const double* tile, double* out) { Widest().transpose(tile, out); }

void Summarise(const double* tile, const RowFactors& rows, ColumnSums& sums, double* peaks,
               const double* ahead) {
  Widest().summarise(tile, rows, sums, peaks, ahead);
}

const char* KernelTarget() { return Widest().name; }

}  // namespace silenced
#endif
