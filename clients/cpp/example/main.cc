// Sends experiments on the chain A -> B -> C to a new project, and prints its edges. A and C are
// correlated, but their edges come last.
#include <silenced/client.h>
#include <silenced/error.h>

#include <cstdint>
#include <iostream>
#include <optional>
#include <random>
#include <string>
#include <vector>

namespace {

std::vector<silenced::Experiment> Measure(int count) {
  std::mt19937 random(1);
  std::normal_distribution<double> noise;
  std::vector<silenced::Experiment> experiments;
  for (int i = 0; i < count; ++i) {
    const double a = 10 + noise(random);
    const double b = a + noise(random);
    const double c = b + noise(random);
    experiments.push_back({.id = "run" + std::to_string(i), .values = {.values = {a, b, c}}});
  }
  return experiments;
}

void PrintPage(const silenced::v1::EdgePage& page) {
  const silenced::v1::EdgeList& edges = page.edges();
  for (int i = 0; i < edges.scores_size(); ++i) {
    std::cout << edges.genes(static_cast<int>(edges.regulators(i))) << '\t'
              << edges.genes(static_cast<int>(edges.targets(i))) << '\t' << edges.scores(i) << '\t'
              << edges.weights(i) << '\n';
  }
}

}  // namespace

int main(int argc, char** argv) try {
  const std::string project = argc > 1 ? argv[1] : "example";
  const std::vector<std::string> genes = {"A", "B", "C"};

  silenced::Client client;
  silenced::v1::Settings settings;
  settings.set_transform(silenced::v1::TRANSFORM_NONE);
  settings.set_quarantine_off(true);
  client.Create(project, settings);

  std::uint64_t sequence = 0;
  client.Send(project, genes, Measure(200), {},
              [&](auto /*stored*/, const auto& answer) { sequence = answer.sequence(); });
  client.Wait(project, sequence);

  std::cout << "regulator\ttarget\tscore\tweight\n";
  client.Edges(project, std::nullopt, PrintPage);
} catch (const silenced::Error& error) {
  std::cerr << "example: " << error.what() << '\n';
  return 1;
}
