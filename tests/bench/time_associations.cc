// Times one step from memory to memory, for associations.py, and prints its median in milliseconds.
// usage: time_associations spearman|mi|s11 EXPERIMENTS GENES REGULATORS VALUES RESULT
// Both files are raw doubles: experiments x genes, and genes x regulators.
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <exception>
#include <fstream>
#include <limits>
#include <string>
#include <vector>

#include "core/association/correlation.h"
#include "core/association/information.h"
#include "core/data/error.h"

namespace silenced {
namespace {

using Clock = std::chrono::steady_clock;

// Restarts the clock if the step has an input to prepare.
PairMatrix RunStep(const std::string& step, const Problem& problem, Run& run,
                   Clock::time_point& start) {
  Standardised data(problem, run);
  const BatchMembers batches = MembersOfBatches(problem);
  if (step == "mi")
    return MutualInformation(data, batches, DefaultBins(data.experiments()), run, 0);
  if (step == "spearman") ReplaceByRanks(data, batches, run, 0);
  PairMatrix matrix = Correlate(data, run, 0);
  if (step == "s11") {
    start = Clock::now();
    Silence(matrix, SilencingForm::kPublished, run, 0);
  }
  return matrix;
}

void TimeStep(const std::vector<std::string>& words) {
  const std::size_t experiments = std::stoul(words.at(2));
  std::vector<std::string> genes(std::stoul(words.at(3)));
  for (std::size_t i = 0; i < genes.size(); ++i) genes[i] = fmt::format("g{}", i);
  std::vector<double> values(experiments * genes.size());
  if (!std::ifstream(words.at(5))
           .read(reinterpret_cast<char*>(values.data()), std::ssize(values) * 8)) {
    throw Error("cannot read the values");
  }
  const Problem problem{
      .study = {.regulators = {genes.begin(), genes.begin() + std::stol(words.at(4))},
                .panel = std::make_shared<const Panel>(genes)},
      .labels = std::vector<Labels>(experiments),
      .read = [&](std::size_t row, std::span<double> out) {
        std::copy_n(&values[row * out.size()], out.size(), out.begin());
      }};

  MemoryBudget budget(std::numeric_limits<std::size_t>::max());
  BestEdges unused(0, genes);
  const RunOptions options;
  std::vector<double> times(7);
  for (double& time : times) {
    Run run({}, options, budget, unused);
    Clock::time_point start = Clock::now();
    PairMatrix result = RunStep(words[1], problem, run, start);
    time = std::chrono::duration<double, std::milli>(Clock::now() - start).count();
    if (&time != &times.back()) continue;
    std::ofstream(words.at(6))
        .write(reinterpret_cast<const char*>(result.cells().data()),
               std::ssize(result.cells()) * 8);
  }
  std::sort(times.begin(), times.end());
  fmt::print("{}\n", times[times.size() / 2]);
}

}  // namespace
}  // namespace silenced

int main(int count, char** words) try {
  silenced::TimeStep({words, words + count});
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
