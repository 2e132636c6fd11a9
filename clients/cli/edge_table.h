// Edge lists as TSV. Numbers are the shortest that read back exactly.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "core/data/edge.h"

namespace silenced {

inline constexpr std::string_view kEdgeHeader = "regulator\ttarget\tscore\tweight\n";

// Prints a line for each edge, after `prefix`. The edges index `genes`.
void PrintEdges(std::span<const Edge> edges, std::span<const std::string> genes,
                std::string_view prefix = {});

}  // namespace silenced
