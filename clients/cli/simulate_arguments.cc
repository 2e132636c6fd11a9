#include "clients/cli/simulate_arguments.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "clients/cli/arguments.h"
#include "core/data/error.h"
#include "core/data/limits.h"
#include "core/data/text.h"

namespace silenced {
namespace {

constexpr std::uint64_t kMostSimulatedLinks = 10'000'000;

// `take` receives the index of the word.
Argument SimulationChoice(std::string name, const std::vector<std::string>& words, std::string help,
                          std::function<void(std::size_t)> take) {
  const std::string choices = fmt::format("{}", fmt::join(words, "|"));
  return {std::move(name), choices, std::move(help),
          [words, take = std::move(take)](const std::string& text) {
            const auto found = std::find(words.begin(), words.end(), text);
            if (found == words.end()) {
              throw Error(fmt::format("{} is not one of {}", Quoted(text), Sample(words)));
            }
            take(static_cast<std::size_t>(found - words.begin()));
          }};
}

template <typename Number>
Argument SimulationNumber(std::string name, std::string value, std::string help, double least,
                          double most, Number& number) {
  return {std::move(name), std::move(value), std::move(help),
          [least, most, &number](const std::string& text) {
            number = ParseNumberWithin(text, least, most);
          }};
}

template <typename Number>
Argument SimulationCount(std::string name, std::string help, std::uint64_t most, Number& count) {
  return {std::move(name), "N", std::move(help), [most, &count](const std::string& text) {
            count = static_cast<std::uint32_t>(ParseCount(text, most));
          }};
}

}  // namespace

double ParseNumberWithin(const std::string& text, double least, double most) {
  const double number = ParseNumber(text);
  if (number < least || number > most) {
    throw Error(fmt::format("{} is not from {} to {}", text, least, most));
  }
  return number;
}

void DeclareSimulation(Usage& usage, SimulationOptions& options) {
  TopologyOptions& topology = options.topology;
  const std::size_t most_nodes = Limits().genes;
  std::vector<std::string> perturbations = {"none"};
  for (const PerturbationKind& kind : kPerturbationKinds) perturbations.emplace_back(kind.name);
  usage.arguments.insert(
      usage.arguments.end(),
      {SimulationChoice("--network", {"scale-free", "random", "cascade", "bethe"},
                        "The kind of network (default scale-free)",
                        [&](std::size_t i) { topology.kind = static_cast<TopologyKind>(i); }),
       SimulationCount("--nodes", "How many nodes (default 100)", most_nodes, topology.nodes),
       SimulationCount("--links", "How many links (default: 2 a node, or 4 if undirected)",
                       kMostSimulatedLinks, topology.links),
       SimulationCount("--regulator-count", "How many nodes may regulate (default: all)",
                       most_nodes, topology.regulators),
       SimulationCount("--degree", "The neighbours of a node in a Bethe lattice (default 3)",
                       most_nodes, topology.degree),
       Flag("--undirected", "Every link has its reverse, and both count", topology.undirected),
       SimulationChoice("--dynamics", {"repression", "activation"},
                        "The paper's S27 (default), or its Michaelis-Menten S33",
                        [&](std::size_t i) { options.kinetics = static_cast<Kinetics>(i); }),
       SimulationNumber("--influx", "B",
                        "Constant production (default 1; 0 if S33 sustains itself)", 0, 100,
                        options.influx),
       SimulationChoice("--perturb", perturbations,
                        "What is done to each regulator in turn (default knockout)",
                        [&](std::size_t i) {
                          options.perturbation = i == 0 ? nullptr : &kPerturbationKinds[i - 1];
                        }),
       SimulationNumber("--size", "SHARE",
                        "The change of a knockdown (default 0.5) or overexpression (1)", 1e-6, 1000,
                        options.size),
       SimulationNumber("--variation", "SD", "How much each node's production varies (default 0.1)",
                        0, 2, options.variation),
       SimulationNumber("--noise", "SD", "The relative error of a measurement (default 0.02)", 0, 2,
                        options.noise),
       SimulationNumber("--response-noise", "SD", "The relative error of a term of G (default 0)",
                        0, 100, options.response_noise),
       SimulationNumber("--hidden", "SHARE", "Nodes that act but are not observed (default 0)", 0,
                        1, options.hidden),
       SeedOption(options.seed)});
}

}  // namespace silenced
