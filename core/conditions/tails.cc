#include "core/conditions/tails.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <numeric>

namespace silenced {
namespace {

// Of 1 + statistic: 512 bins for each of 12 doublings. The lower edge stands for a bin, which
// raises a P-value by a few percent at most.
constexpr int kBinBits = 9;
constexpr std::size_t kTailBins = std::size_t{12} << kBinBits;

std::size_t TailBin(double statistic) {
  const auto bits = std::bit_cast<std::uint64_t>(1 + statistic) - std::bit_cast<std::uint64_t>(1.0);
  return std::min<std::size_t>(bits >> (52 - kBinBits), kTailBins - 1);
}

void AddHistogram(std::span<const double> tally, std::vector<double>& counts) {
  counts.resize(kTailBins);
  for (std::size_t i = 1; i < std::min(tally.size(), kTailBins + 1); ++i) counts[i - 1] += tally[i];
}

}  // namespace

std::vector<double> TallyStatistics(std::span<const double> statistics) {
  std::vector<std::uint64_t> counts(kTailBins);
  double largest = 0;
  for (const double statistic : statistics) {
    if (std::isnan(statistic)) continue;
    ++counts[TailBin(statistic)];
    largest = std::max(largest, statistic);
  }
  counts.resize(TailBin(largest) + 1);
  std::vector<double> tally = {largest};
  for (const std::uint64_t count : counts) tally.push_back(static_cast<double>(count));
  return tally;
}

void Tails::AddPermuted(std::span<const double> tally) {
  largest_.push_back(tally.front());
  AddHistogram(tally, all_);
}

void Tails::SetReal(std::span<const double> tally) {
  AddPermuted(tally);
  AddHistogram(tally, real_);
  const auto splits = static_cast<double>(largest_.size());
  // A permutation that restores the real split differs from it by rounding.
  const double reached = tally.front() * (1 - 1e-9);
  overall_ = static_cast<double>(std::ranges::count_if(
                 largest_, [&](double largest) { return largest >= reached; })) /
             splits;
  std::partial_sum(all_.rbegin(), all_.rend(), all_.rbegin());
  std::partial_sum(real_.rbegin(), real_.rend(), real_.rbegin());
  double least = 1;
  for (std::size_t bin = 0; bin < kTailBins; ++bin) {
    if (real_[bin] > 0) least = std::min(least, all_[bin] / splits / real_[bin]);
    rates_.push_back(std::max(least, overall_));
  }
}

double Tails::P(double statistic) const { return all_[TailBin(statistic)] / all_.front(); }

double Tails::Rate(double statistic) const { return rates_[TailBin(statistic)]; }

std::size_t Tails::Discoveries(double rate) const {
  const auto first = std::ranges::find_if(rates_, [&](double own) { return own <= rate; });
  return first == rates_.end() ? 0 : static_cast<std::size_t>(real_[first - rates_.begin()]);
}

}  // namespace silenced
