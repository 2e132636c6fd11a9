#include "core/conditions/condition.h"

#include <fmt/core.h>

#include <set>

#include "core/data/error.h"
#include "core/data/text.h"
#include "core/methods/registry.h"

namespace silenced {
namespace {

std::string TagsOnOffer(const Problem& problem, const std::string& name) {
  std::set<std::string> names;
  std::set<std::string> values;
  for (const Labels& labels : problem.labels) {
    for (const auto& [own, value] : labels.tags) {
      names.insert(Quoted(own));
      if (own == name) values.insert(Quoted(value));
    }
  }
  if (names.empty()) return "tags come from the further columns of a sample sheet (--samples)";
  const std::set<std::string>& shown = values.empty() ? names : values;
  return (values.empty() ? "the tags' names are " : "its values are ") +
         Sample(std::vector(shown.begin(), shown.end()), 10);
}

}  // namespace

void CheckTag(const std::string& tag) {
  CheckName(tag, "tag");
  const std::size_t equals = tag.find('=');
  if (equals == 0 || equals >= tag.size() - 1) {
    throw Error(fmt::format("the tag {} is not of the form NAME=VALUE", Quoted(tag)));
  }
}

ExperimentRows RowsWithTag(const Problem& problem, const std::string& tag) {
  ExperimentRows rows;
  std::set<std::string_view> batches;
  for (std::uint32_t row = 0; row < problem.experiments(); ++row) {
    // A name may itself hold an equals sign.
    for (const auto& [name, value] : problem.labels[row].tags) {
      if (!tag.starts_with(name) || fmt::format("{}={}", name, value) != tag) continue;
      rows.push_back(row);
      batches.insert(problem.labels[row].batch);
      break;
    }
  }
  if (rows.empty()) {
    throw Error(fmt::format("no experiment has the tag {}; {}", Quoted(tag),
                            TagsOnOffer(problem, tag.substr(0, tag.find('=')))));
  }
  if (rows.size() < kLeastExperiments) {
    throw Error(fmt::format("a network needs at least {} experiments, but the tag {} is on {}",
                            kLeastExperiments, Quoted(tag), rows.size()));
  }
  if (rows.size() == batches.size()) {
    throw Error(fmt::format(
        "no two experiments with the tag {} share a batch, so no gene varies; merge the batches",
        Quoted(tag)));
  }
  return rows;
}

Problem Restricted(const Problem& problem, const ExperimentRows& rows) {
  Problem part{.study = problem.study, .groups = problem.groups};
  for (const std::uint32_t row : rows) part.labels.push_back(problem.labels[row]);
  part.read = [&problem, rows](std::size_t i, std::span<double> values) {
    problem.read(rows[i], values);
  };
  return part;
}

}  // namespace silenced
