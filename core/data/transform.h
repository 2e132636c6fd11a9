#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/data/experiment.h"

namespace silenced {

// The values equal those of the protocol's Transform.
enum class TransformKind { kAutomatic, kNone, kLog, kLogCpm, kAsinh };

struct Transform {
  TransformKind kind = TransformKind::kAutomatic;
  double cofactor = 150;
};

// "automatic", "none", "log", "log-cpm" or "asinh".
std::string_view Name(TransformKind kind);
std::optional<TransformKind> ParseTransform(std::string_view name);

// Whether every measured value is a whole number and not negative.
bool AreCounts(ValuesView values);

// The transform that suits a project's first data, which measure `genes` genes.
TransformKind ChooseTransform(std::span<const ValuesView> experiments, std::size_t genes);

// The sentence that tells the user of that choice.
std::string DescribeChoice(TransformKind kind);

// Throws, with the gene's index, for a value that the transform cannot take.
void CheckValues(const Transform& transform, ValuesView values, std::span<const std::string> genes);

// Transforms one experiment in place. Missing values stay missing, and zeros stay zero.
void Apply(const Transform& transform, std::span<double> values);

}  // namespace silenced
