#include "core/methods/problem.h"

#include <algorithm>
#include <string_view>
#include <unordered_map>
#include <utility>

namespace silenced {

std::vector<std::uint32_t> Problem::Batches() const {
  std::unordered_map<std::string_view, std::uint32_t> numbers;
  std::vector<std::uint32_t> batches;
  batches.reserve(labels.size());
  for (const Labels& own : labels) {
    batches.push_back(numbers.emplace(own.batch, numbers.size()).first->second);
  }
  return batches;
}

std::size_t Problem::dof() const {
  const std::vector<std::uint32_t> batches = Batches();
  return batches.empty() ? 0
                         : batches.size() - 1 - *std::max_element(batches.begin(), batches.end());
}

Problem ProblemOf(const Dataset& dataset) {
  Problem problem{.study = dataset.study(), .groups = dataset.roster().groups()};
  std::vector<const Dataset::Entry*> used;
  for (const Dataset::Entry& entry : dataset.entries()) {
    if (dataset.Quarantined(entry)) continue;
    used.push_back(&entry);
    problem.labels.push_back(entry.labels);
  }
  problem.read = [&dataset, used = std::move(used)](std::size_t i, std::span<double> values) {
    dataset.study().Expand(used[i]->values.view(), used[i]->genes, values);
  };
  return problem;
}

}  // namespace silenced
