// Every inference method, by name.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/data/column.h"
#include "core/methods/method.h"

namespace silenced {

// The first is the default: the network that the daemon keeps current.
std::span<const Method> Methods();

// Throws for a name that no method has.
const Method& FindMethod(const std::string& name);

struct Inference {
  // Best first, as indices into the problem's panel.
  std::vector<Edge> edges;
  std::vector<std::string> notes;
  // Further numbers, one for each edge.
  std::vector<Column> columns;
  // If it has columns, it is the result in place of edges.
  std::vector<Column> table;
};

inline constexpr std::size_t kLeastExperiments = 3;

// Work that the budget cannot hold is refused before it allocates.
Inference Infer(const Method& method, const Problem& problem, const RunOptions& options,
                MemoryBudget& budget);

}  // namespace silenced
