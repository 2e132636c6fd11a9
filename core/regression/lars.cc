// With the active predictors fixed, a predictor's co-moment with the residual is e + level * a:
// e is that of the least-squares residual, and the level falls from the start of the path to zero.
// It enters where this meets level * penalty in size. An entry changes e and a by multiples of one
// Gram-Schmidt vector, so no system is solved and no coefficient kept.
#include "core/regression/lars.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "core/matrix/kernels.h"

namespace silenced {
namespace {

// What rounding can leave of a co-moment that is zero.
constexpr double kRoundingMoment = 1e-11;
// The penalty of a predictor that may not enter.
constexpr double kBarred = std::numeric_limits<double>::infinity();
// A level's last bits give way to its index, so that one maximum of integers finds both.
constexpr std::int64_t kIndexBits = (1 << 22) - 1;

struct LarsPath {
  std::size_t size;
  double* __restrict penalties;
  double* __restrict e;
  double* __restrict a;
  // One vector for each active predictor.
  double* __restrict basis;
};

// The predictor with the highest level of entry, or path.size if there is none.
[[gnu::always_inline]] inline std::size_t NextToEnter(const LarsPath& path) {
  std::int64_t best = 0;
#pragma omp simd reduction(max : best)
  for (std::size_t j = 0; j < path.size; ++j) {
    const double moment = std::abs(path.e[j]);
    const double room = path.penalties[j] - std::copysign(1.0, path.e[j]) * path.a[j];
    const double level = moment / std::max(room, kRoundingMoment);
    const auto bits = std::bit_cast<std::int64_t>(moment > kRoundingMoment ? level : 0.0);
    const std::int64_t key = (bits | kIndexBits) - static_cast<std::int64_t>(j);
    best = key > best ? key : best;
  }
  return best > kIndexBits ? static_cast<std::size_t>(kIndexBits - (best & kIndexBits)) : path.size;
}

// Returns false if the `active` predictors already span this one.
[[gnu::always_inline]] inline bool Activate(const LarsPath& path, std::size_t active,
                                            std::size_t entering, const double* moments) {
  double pivot = moments[entering];
  for (std::size_t i = 0; i < active; ++i) {
    pivot -= path.basis[i * path.size + entering] * path.basis[i * path.size + entering];
  }
  if (pivot < kRoundingMoment) return false;
  double* own = path.basis + active * path.size;
  for (std::size_t i = 0; i < active; ++i) {
    const double* earlier = path.basis + i * path.size;
    const double overlap = earlier[entering];
#pragma omp simd
    for (std::size_t j = 0; j < path.size; ++j) own[j] = moments[j] - overlap * earlier[j];
    moments = own;
  }
  const double scale = 1 / std::sqrt(pivot);
  const double fitted = path.e[entering] * scale;
  const double turn =
      (std::copysign(path.penalties[entering], path.e[entering]) - path.a[entering]) * scale;
#pragma omp simd
  for (std::size_t j = 0; j < path.size; ++j) {
    const double unit = moments[j] * scale;
    own[j] = unit;
    path.e[j] -= fitted * unit;
    path.a[j] += turn * unit;
  }
  path.penalties[entering] = kBarred;
  return true;
}

VECTORISED void FollowPath(LarsPath path, const double* gram, std::span<Lars::Entry> entries) {
  for (std::size_t step = 0; step < entries.size(); ++step) {
    const std::size_t next = NextToEnter(path);
    if (next == path.size) return;
    entries[step] = static_cast<Lars::Entry>(2 * next + (path.e[next] < 0 ? 1 : 0));
    if (step + 1 == entries.size() || !Activate(path, step, next, gram + next * path.size)) return;
  }
}

}  // namespace

Lars::Lars(const double* gram, std::span<const double> penalties, std::size_t steps)
    : gram_(gram), penalties_(penalties), steps_(steps), scratch_((steps + 3) * penalties.size()) {}

void Lars::Trace(const double* response, std::size_t excluded, Entry* entries) {
  const std::size_t size = penalties_.size();
  double* scratch = scratch_.data();
  const LarsPath path{size, scratch, scratch + size, scratch + 2 * size, scratch + 3 * size};
  std::copy_n(penalties_.data(), size, path.penalties);
  if (excluded < size) path.penalties[excluded] = kBarred;
  std::copy_n(response, size, path.e);
  std::fill_n(path.a, size, 0.0);
  std::fill_n(entries, steps_, kNoEntry);
  FollowPath(path, gram_, {entries, steps_});
}

}  // namespace silenced
