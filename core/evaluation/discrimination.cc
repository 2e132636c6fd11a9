#include "core/evaluation/discrimination.h"

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace silenced {
namespace {

// A true edge seen from one of its ends.
struct MotifArm {
  std::uint32_t gene = 0;
  double magnitude = 0;
};

struct alignas(64) MotifSums {
  double direct = 0;
  double indirect = 0;
  std::size_t count = 0;
};

Discrimination MotifMeans(std::span<const MotifSums> parts) {
  Discrimination all;
  for (const MotifSums& part : parts) {
    all.direct += part.direct;
    all.indirect += part.indirect;
    all.count += part.count;
  }
  all.direct /= static_cast<double>(all.count);
  all.indirect /= static_cast<double>(all.count);
  return all;
}

}  // namespace

Motifs MeasureMotifs(const PairRows& scores, const GoldStandard& gold) {
  std::vector<std::vector<MotifArm>> outgoing(gold.genes());
  scores.VisitRows([&](std::size_t /*part*/, std::uint32_t from, std::span<const double> row) {
    for (const std::uint32_t to : gold.Regulated(from)) {
      outgoing[from].push_back({to, Magnitude(row[to])});
    }
  });
  std::vector<std::vector<MotifArm>> incoming(gold.genes());
  for (std::uint32_t from = 0; from < gold.genes(); ++from) {
    for (const MotifArm arm : outgoing[from]) incoming[arm.gene].push_back({from, arm.magnitude});
  }

  std::array<MotifSums, PairRows::kParts> cascades;
  std::array<MotifSums, PairRows::kParts> coregulations;
  scores.VisitRows([&](std::size_t part, std::uint32_t x, std::span<const double> row) {
    const auto add = [&](std::span<const MotifArm> to_middles, MotifSums& sums) {
      for (const MotifArm middle : to_middles) {
        for (const MotifArm y : outgoing[middle.gene]) {
          if (y.gene == x || !gold.IsScored(x, y.gene) || gold.AreLinked(x, y.gene)) continue;
          sums.direct += (middle.magnitude + y.magnitude) / 2;
          sums.indirect += Magnitude(row[y.gene]);
          ++sums.count;
        }
      }
    };
    add(outgoing[x], cascades[part]);
    add(incoming[x], coregulations[part]);
  });
  return {MotifMeans(cascades), MotifMeans(coregulations)};
}

}  // namespace silenced
