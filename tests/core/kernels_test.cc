#include "core/matrix/kernels.h"

#include <gtest/gtest.h>

#include <cmath>
#include <random>
#include <vector>

namespace silenced {
namespace {

std::vector<double> Noise(std::size_t count) {
  std::mt19937 random(count);
  std::vector<double> values(count);
  for (double& value : values) value = std::normal_distribution<double>()(random);
  return values;
}

// Runs once for each instruction set that this machine has.
class Kernels : public testing::TestWithParam<KernelSet> {};

INSTANTIATE_TEST_SUITE_P(EachTarget, Kernels, testing::ValuesIn(SupportedKernels()),
                         [](const auto& test) { return test.param.name; });

TEST_P(Kernels, MultiplyAddMatchesPlainLoops) {
  constexpr std::size_t kRows = 7;
  constexpr std::size_t kDepth = 70;
  const std::vector<double> left = Noise(kRows * kDepth);
  const std::vector<double> right = Noise(kDepth * kTile);
  std::vector<double> out = Noise(kRows * kTile);
  std::vector<double> expected = out;
  GetParam().multiply_add({left.data(), 1, kRows}, right.data(), kRows, kDepth, out.data());
  for (std::size_t i = 0; i < out.size(); ++i) {
    for (std::size_t k = 0; k < kDepth; ++k) {
      expected[i] += left[k * kRows + i / kTile] * right[k * kTile + i % kTile];
    }
    ASSERT_NEAR(out[i], expected[i], 1e-12);
  }
}

TEST_P(Kernels, TransposeMatchesPlainLoops) {
  const std::vector<double> tile = Noise(kTileCells);
  std::vector<double> out(kTileCells);
  GetParam().transpose(tile.data(), out.data());
  for (std::size_t i = 0; i < kTileCells; ++i)
    ASSERT_EQ(out[i], tile[i % kTile * kTile + i / kTile]);
}

TEST_P(Kernels, SummariseMatchesPlainLoops) {
  const std::vector<double> tile = Noise(kTileCells);
  const std::vector<double> scale = Noise(kTile);
  const std::vector<double> probe = Noise(kTile + 1);
  std::vector<double> trust = Noise(kTile + 2);
  for (double& value : trust) value = std::abs(value);
  ColumnSums sums;
  std::vector<double> peaks(kTile);
  GetParam().summarise(tile.data(), {scale.data(), trust.data(), probe.data()}, sums, peaks.data(),
                       tile.data());
  for (std::size_t column = 0; column < kTile; ++column) {
    double squares = 0;
    double product = 0;
    double peak = 0;
    for (std::size_t row = 0; row < kTile; ++row) {
      const double cell = tile[row * kTile + column];
      squares += std::pow(cell * scale[row], 2);
      product += cell * probe[row];
      peak = std::max(peak, std::abs(cell * scale[row]) * trust[row]);
    }
    EXPECT_NEAR(sums.squares[column], squares, 1e-12);
    EXPECT_NEAR(sums.probe[column], product, 1e-12);
    EXPECT_EQ(peaks[column], peak);
  }
}

}  // namespace
}  // namespace silenced
