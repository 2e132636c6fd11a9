#include "core/data/edge_list.h"

namespace silenced {

GeneNumbering::GeneNumbering(std::vector<std::string>& genes) : genes_(genes) {
  for (std::uint32_t i = 0; i < genes.size(); ++i) numbers_.emplace(genes[i], i);
}

std::vector<std::uint32_t> GeneNumbering::Add(std::span<const std::string> names) {
  std::vector<std::uint32_t> numbers;
  numbers.reserve(names.size());
  for (const std::string& name : names) {
    const auto [place, added] =
        numbers_.try_emplace(name, static_cast<std::uint32_t>(genes_.size()));
    if (added) genes_.push_back(name);
    numbers.push_back(place->second);
  }
  return numbers;
}

void Renumber(std::span<Edge> edges, std::span<const std::uint32_t> numbers) {
  for (Edge& edge : edges) {
    edge.regulator = numbers[edge.regulator];
    edge.target = numbers[edge.target];
  }
}

}  // namespace silenced
