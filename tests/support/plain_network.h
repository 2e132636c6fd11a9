// The estimator written for clarity, and seeded data to compare the fast one with it.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <random>
#include <set>
#include <string>
#include <vector>

#include "core/data/edge.h"
#include "core/data/experiment.h"

namespace silenced::plain {

using Table = std::vector<std::vector<long double>>;

struct Row {
  std::vector<double> values;
  std::string batch;
};

inline std::vector<std::string> GeneNames(std::size_t count) {
  std::vector<std::string> names(count);
  for (std::size_t i = 0; i < count; ++i) names[i] = std::string("g").append(std::to_string(i));
  return names;
}

// Each gene follows an earlier one, with a mean and a scale of its own.
inline std::vector<double> Draw(std::size_t genes, std::mt19937& random) {
  std::normal_distribution<double> noise;
  std::vector<double> values(genes);
  for (std::size_t i = 0; i < genes; ++i) {
    values[i] = noise(random) + (i == 0 ? 0 : (i % 2 == 0 ? 0.7 : -0.7) * values[i / 3]);
  }
  for (std::size_t i = 0; i < genes; ++i) {
    values[i] = values[i] * static_cast<double>(1 + i % 4) + static_cast<double>(i % 7);
  }
  return values;
}

inline Table Inverse(Table matrix) {
  const std::size_t size = matrix.size();
  for (std::size_t k = 0; k < size; ++k) {
    const long double pivot = std::exchange(matrix[k][k], 1);
    for (long double& cell : matrix[k]) cell /= pivot;
    for (std::size_t i = 0; i < size; ++i) {
      if (i == k) continue;
      const long double factor = std::exchange(matrix[i][k], 0);
      for (std::size_t j = 0; j < size; ++j) matrix[i][j] -= factor * matrix[k][j];
    }
  }
  return matrix;
}

struct Gene {
  std::vector<long double> deviations;
  long double variance = 0;
  long double support = 0;
};

inline Gene Describe(const std::vector<Row>& rows, std::size_t index) {
  std::map<std::string, std::pair<long double, int>> sums;
  long double raw = 0;
  long double measured = 0;
  long double seen = 0;
  for (const Row& row : rows) {
    auto& [sum, count] = sums[row.batch];
    const long double value = row.values[index];
    if (std::isnan(value)) continue;
    sum += value;
    ++count;
    raw += value * value;
    ++measured;
    seen += value != 0 ? 1 : 0;
  }
  Gene gene;
  long double squares = 0;
  for (const Row& row : rows) {
    const auto& [sum, count] = sums[row.batch];
    gene.deviations.push_back(std::isnan(row.values[index]) ? 0 : row.values[index] - sum / count);
    squares += gene.deviations.back() * gene.deviations.back();
  }
  const long double total = rows.size();
  if (squares > 1e-20L * raw) gene.variance = squares / (total - sums.size());
  gene.support = seen / (seen + 5) * (total + 5) / total * measured / total;
  return gene;
}

// Every edge, in no order.
inline std::vector<Edge> Network(const std::vector<Row>& rows,
                                 const std::vector<std::uint32_t>& regulators) {
  std::vector<Gene> genes;
  std::vector<std::uint32_t> targets;
  for (std::uint32_t i = 0; i < rows.front().values.size(); ++i) {
    if (genes.emplace_back(Describe(rows, i)).variance > 0) targets.push_back(i);
  }
  std::vector<std::uint32_t> active;
  std::set_intersection(regulators.begin(), regulators.end(), targets.begin(), targets.end(),
                        std::back_inserter(active));
  const std::size_t count = active.size();

  Table moments(count, std::vector<long double>(genes.size()));
  Table system(count);
  std::vector<long double> rounding(count);
  for (std::size_t r = 0; r < count; ++r) {
    for (const std::uint32_t t : targets) {
      for (std::size_t i = 0; i < rows.size(); ++i) {
        moments[r][t] += genes[active[r]].deviations[i] * genes[t].deviations[i];
      }
    }
    for (const std::uint32_t other : active) system[r].push_back(moments[r][other]);
    const long double ridge = 2 * count * genes[active[r]].variance;
    const long double held = std::exp2(std::round(std::log2(ridge) * 4) / 4);
    system[r][r] += held;
    rounding[r] = ridge - held;
  }
  const Table inverse = Inverse(system);

  std::vector<Edge> edges;
  std::vector<long double> squares(genes.size());
  long double all_squares = 0;
  for (const std::uint32_t t : targets) {
    const std::size_t own = std::find(active.begin(), active.end(), t) - active.begin();
    for (std::size_t r = 0; r < count; ++r) {
      if (r == own) continue;
      long double weight = own < count ? -inverse[r][own] / inverse[own][own] : 0;
      for (std::size_t k = 0; own == count && k < count; ++k)
        weight += inverse[r][k] * moments[k][t];
      weight *= std::sqrt(genes[active[r]].variance / genes[t].variance) /
                (1 + rounding[r] * inverse[r][r]);
      squares[t] += weight * weight;
      all_squares += weight * weight;
      edges.push_back({active[r], t, 0, static_cast<double>(weight)});
    }
  }
  for (Edge& edge : edges) {
    const long double pooled = squares[edge.target] + 10 * all_squares / (count * targets.size());
    edge.score = static_cast<double>(std::abs(edge.weight) / std::sqrt(pooled / (count + 10)) *
                                     genes[edge.regulator].support * genes[edge.target].support);
  }
  return edges;
}

// Scores and weights agree to 1e-8 of the largest. An edge that a list lacks counts as zero.
inline testing::AssertionResult Agree(const std::vector<Edge>& actual,
                                      const std::vector<Edge>& expected) {
  for (const auto field : {&Edge::score, &Edge::weight}) {
    std::map<std::uint64_t, double> differences;
    double largest = 0;
    for (const Edge& edge : expected) {
      differences[edge.key()] = edge.*field;
      largest = std::max(largest, std::abs(edge.*field));
    }
    for (const Edge& edge : actual) differences[edge.key()] -= edge.*field;
    for (const auto& [key, difference] : differences) {
      if (!(std::abs(difference) <= 1e-8 * largest)) {
        return testing::AssertionFailure() << "edge " << (key >> 32) << " -> " << (key & 0xffffffff)
                                           << " is off by " << difference << " of " << largest;
      }
    }
  }
  return testing::AssertionSuccess();
}

}  // namespace silenced::plain
