#include "core/data/transform.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "core/data/error.h"
#include "core/data/text.h"
#include "core/data/vectorised.h"

namespace silenced {
namespace {

constexpr std::array<std::string_view, 5> kNames = {"automatic", "none", "log", "log-cpm", "asinh"};

// Sums of squares of such values still fit a double.
constexpr double kLargestValue = 1e100;

VECTORISED double Total(std::span<const double> values) {
  double total = 0;
  const double* data = values.data();
#pragma omp simd reduction(+ : total)
  for (std::size_t i = 0; i < values.size(); ++i) total += std::isnan(data[i]) ? 0 : data[i];
  return total;
}

VECTORISED std::size_t CountOutside(std::span<const double> values, double lowest, double highest) {
  std::size_t count = 0;
  for (const double value : values) count += (value < lowest ? 1 : 0) + (value > highest ? 1 : 0);
  return count;
}

void Log(std::span<double> values, double scale) {
  // Counts repeat, so each small whole value's logarithm is taken only once.
  constexpr std::size_t kSmall = 2048;
  std::vector<double> known(std::min(kSmall, values.size() / 2 + 1), -1);
  const auto bound = static_cast<double>(known.size());
  for (double& value : values) {
    const int whole = value >= 0 && value < bound ? static_cast<int>(value) : -1;
    if (whole < 0 || whole != value) {
      value = std::log2(1 + scale * value);
      continue;
    }
    if (known[whole] < 0) known[whole] = std::log2(1 + scale * value);
    value = known[whole];
  }
}

}  // namespace

std::string_view Name(TransformKind kind) { return kNames.at(static_cast<std::size_t>(kind)); }

std::optional<TransformKind> ParseTransform(std::string_view name) {
  const auto* found = std::find(kNames.begin(), kNames.end(), name);
  if (found == kNames.end()) return std::nullopt;
  return static_cast<TransformKind>(found - kNames.begin());
}

bool AreCounts(ValuesView values) {
  return std::all_of(values.values.begin(), values.values.end(), [](double value) {
    return std::isnan(value) || (value >= 0 && value == std::floor(value));
  });
}

TransformKind ChooseTransform(std::span<const ValuesView> experiments, std::size_t genes) {
  if (genes >= 100 && std::all_of(experiments.begin(), experiments.end(), AreCounts)) {
    return TransformKind::kLogCpm;
  }
  bool large = false;
  for (const ValuesView& experiment : experiments) {
    for (const double value : experiment.values) {
      if (value < 0) return TransformKind::kNone;
      large |= value > 100;
    }
  }
  return large ? TransformKind::kLog : TransformKind::kNone;
}

std::string DescribeChoice(TransformKind kind) {
  std::string_view reason = "need no logarithm";
  if (kind == TransformKind::kLogCpm) reason = "are whole counts";
  if (kind == TransformKind::kLog) reason = "are not negative and exceed 100";
  return fmt::format("the first values {}, so the transform is {}; --transform states another",
                     reason, Name(kind));
}

void CheckValues(const Transform& transform, ValuesView values,
                 std::span<const std::string> genes) {
  const bool logarithmic =
      transform.kind == TransformKind::kLog || transform.kind == TransformKind::kLogCpm;
  const double lowest = logarithmic ? 0 : -kLargestValue;
  if (CountOutside(values.values, lowest, kLargestValue) > 0) {
    const auto bad = std::ranges::find_if(
        values.values, [&](double x) { return x < lowest || x > kLargestValue; });
    const std::size_t gene = values.gene(bad - values.values.begin());
    const std::string problem =
        std::abs(*bad) > kLargestValue
            ? "which is too large to be a measurement; correct it or mark it missing"
            : fmt::format(
                  "but the transform {} takes no negative values; values that are already "
                  "logarithms need --transform none",
                  Name(transform.kind));
    Error error(fmt::format("gene {} is {}, {}", Quoted(genes[gene]), *bad, problem));
    error.gene = gene;
    throw error;
  }
  if (transform.kind == TransformKind::kLogCpm && Total(values.values) < 1 / kLargestValue) {
    throw Error("every count is zero, so log-cpm has no total to divide by; leave it out");
  }
}

void Apply(const Transform& transform, std::span<double> values) {
  switch (transform.kind) {
    case TransformKind::kLog:
      return Log(values, 1);
    case TransformKind::kLogCpm:
      return Log(values, 1e6 / Total(values));
    case TransformKind::kAsinh:
      for (double& value : values) value = std::asinh(value / transform.cofactor);
      return;
    case TransformKind::kAutomatic:
    case TransformKind::kNone:
      return;
  }
}

}  // namespace silenced
