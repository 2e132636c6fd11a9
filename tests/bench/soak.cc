// Streams small experiments into a running daemon's project "soak" while subscribers follow it: a
// tenth of them slow, and a tenth reconnecting. tests/bench/soak.py runs it.
//
// usage: soak ENDPOINT EXPERIMENTS SUBSCRIBERS
#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cmath>
#include <map>
#include <random>
#include <thread>

#include "clients/cpp/client.h"
#include "clients/cpp/subscriber.h"
#include "proto/wire/convert.h"

namespace silenced {
namespace {

using SoakClock = std::chrono::steady_clock;
using NamedEdges = std::map<std::pair<std::string, std::string>, Edge>;

constexpr std::size_t kSoakGenes = 30;
constexpr std::size_t kSoakTop = 100;
constexpr std::size_t kExperimentsInRequest = 50;

NamedEdges ByName(std::span<const Edge> edges, const std::vector<std::string>& genes) {
  NamedEdges named;
  for (const Edge& edge : edges) named[{genes[edge.regulator], genes[edge.target]}] = edge;
  return named;
}

// Returns the mirror once it reflects `last`, which is zero until the stream has ended.
NamedEdges Follow(const std::string& endpoint, int index, const std::atomic<std::uint64_t>& last) {
  NamedEdges held;
  std::uint64_t applied = 0;
  const auto done = [&] { return last != 0 && applied >= last; };
  const auto note = [&](const Mirror& mirror) {
    applied = mirror.position().applied_sequence();
    held = ByName(mirror.Edges(), mirror.genes());
    if (index % 10 == 0 && last == 0) std::this_thread::sleep_for(std::chrono::seconds(3));
  };
  while (!done()) {
    const auto leave =
        SoakClock::now() + std::chrono::milliseconds(index % 10 == 1 ? 700 : 1 << 30);
    const auto stay = [&] { return !done() && SoakClock::now() < leave; };
    Subscriber("soak", {.endpoint = endpoint, .keep_waiting = stay}).Run({note, note});
  }
  return held;
}

std::uint64_t Stream(Client& client, std::size_t count) {
  std::vector<std::string> genes;
  while (genes.size() < kSoakGenes) genes.push_back(fmt::format("g{}", genes.size()));
  std::mt19937_64 random(std::random_device{}());
  std::normal_distribution<double> normal;
  std::uint64_t sequence = 0;
  for (std::size_t sent = 0, tenth = 1; tenth <= 10; ++tenth) {
    const auto start = SoakClock::now();
    while (sent < count * tenth / 10) {
      std::vector<Experiment> experiments(kExperimentsInRequest);
      for (Experiment& experiment : experiments) {
        experiment.id = fmt::format("e{}", sent++);
        for (std::size_t i = 0; i < kSoakGenes; ++i)
          experiment.values.values.push_back(normal(random));
      }
      client.Send("soak", genes, experiments, {},
                  [&](auto, const v1::Acknowledgement& answer) { sequence = answer.sequence(); });
    }
    const std::chrono::duration<double> took = SoakClock::now() - start;
    fmt::print("{}\t{:.0f}\t{}\n", sent, static_cast<double>(count) / 10 / took.count(),
               client.List().resident_bytes() / 1'000'000);
    std::fflush(stdout);
  }
  return sequence;
}

// `exact` is the best 1.1 K.
bool Mirrors(const NamedEdges& held, const NamedEdges& top, const NamedEdges& exact) {
  const auto close = [&](const auto& entry) {
    const auto found = exact.find(entry.first);
    return found != exact.end() && std::abs(entry.second.score / found->second.score - 1) <= 0.05 &&
           std::abs(entry.second.weight / found->second.weight - 1) <= 0.05;
  };
  return std::ranges::all_of(held, close) &&
         std::ranges::all_of(top, [&](const auto& entry) { return held.contains(entry.first); });
}

bool Soak(const std::string& endpoint, std::size_t experiments, int subscribers) {
  Client client({.endpoint = endpoint});
  v1::Settings settings;
  settings.set_top(kSoakTop);
  client.Create("soak", settings);
  std::atomic<std::uint64_t> last = 0;
  std::vector<NamedEdges> mirrors(subscribers);
  {
    std::vector<std::jthread> threads;
    threads.reserve(subscribers);
    for (int i = 0; i < subscribers; ++i) {
      threads.emplace_back([&, i] { mirrors[i] = Follow(endpoint, i, last); });
    }
    fmt::print("experiments\tper second\tdaemon MB\n");
    last = Stream(client, experiments);
  }
  const auto best = [&](std::size_t count) {
    NamedEdges edges;
    client.Edges("soak", count, [&](const v1::EdgePage& page) {
      const v1::EdgeList& list = page.edges();
      edges = ByName(FromWire(list), {list.genes().begin(), list.genes().end()});
    });
    return edges;
  };
  const NamedEdges top = best(kSoakTop);
  const NamedEdges exact = best(kSoakTop * 11 / 10);
  const auto right =
      std::ranges::count_if(mirrors, [&](const auto& held) { return Mirrors(held, top, exact); });
  fmt::print("{} of {} mirrors are right\n", right, subscribers);
  return right == subscribers && client.Status("soak").experiments() == experiments;
}

}  // namespace
}  // namespace silenced

int main(int argc, char** argv) try {
  return argc == 4 && silenced::Soak(argv[1], std::stoul(argv[2]), std::stoi(argv[3])) ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
