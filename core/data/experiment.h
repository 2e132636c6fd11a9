#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace silenced {

inline constexpr double kMissing = std::numeric_limits<double>::quiet_NaN();

// One experiment's measurements against a list of genes. Dense: one value a gene. Sparse: the
// values of the genes at `positions`, which ascend strictly; every other gene is zero.
struct ValuesView {
  std::span<const double> values;
  bool sparse = false;
  std::span<const std::uint32_t> positions;

  std::size_t gene(std::size_t entry) const { return sparse ? positions[entry] : entry; }
};

struct Values {
  std::vector<double> values;
  bool sparse = false;
  std::vector<std::uint32_t> positions;

  ValuesView view() const { return {values, sparse, positions}; }
};

struct Labels {
  std::string batch;
  std::map<std::string, std::string> tags;
  std::vector<std::string> knockout;
  std::vector<std::string> knockdown;
  std::vector<std::string> overexpression;

  bool operator==(const Labels&) const = default;
};

struct PerturbationKind {
  const char* name;
  std::vector<std::string> Labels::*genes;
  // How far it pushes the gene, roughly, in units of the gene's level.
  double dose;
};

inline constexpr std::array<PerturbationKind, 3> kPerturbationKinds = {
    {{"knockout", &Labels::knockout, -1},
     {"knockdown", &Labels::knockdown, -0.5},
     {"overexpression", &Labels::overexpression, 1}}};

struct Experiment {
  std::string id;
  Values values;
  Labels labels;
};

}  // namespace silenced
