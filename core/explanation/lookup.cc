#include "core/explanation/lookup.h"

#include <fmt/core.h>
#include <strings.h>

#include <algorithm>

#include "core/data/error.h"
#include "core/data/text.h"

namespace silenced {

std::uint32_t RequireGene(const Panel& panel, const std::string& name) {
  if (const auto gene = panel.Find(name)) return *gene;
  const auto recased = std::ranges::find_if(panel.genes(), [&](const std::string& gene) {
    return gene.size() == name.size() && strcasecmp(gene.c_str(), name.c_str()) == 0;
  });
  throw Error(
      ErrorCode::kNotFound,
      fmt::format("the project has no gene {}; {}", Quoted(name),
                  recased != panel.genes().end() ? fmt::format("did you mean {}?", Quoted(*recased))
                                                 : "its genes are " + Sample(panel.genes())));
}

std::array<std::uint32_t, 2> RequirePair(const Study& study, const std::string& regulator,
                                         const std::string& target) {
  const std::array genes{RequireGene(*study.panel, regulator), RequireGene(*study.panel, target)};
  if (regulator == target) {
    throw Error(fmt::format("the network has no edge from a gene to itself ({}); name two genes",
                            Quoted(regulator)));
  }
  const auto regulates = [&](const std::string& name) {
    return study.regulators.empty() || std::ranges::count(study.regulators, name) > 0;
  };
  if (regulates(regulator)) return genes;
  throw Error(fmt::format(
      "{} is not among the project's regulators, so no edge starts there; {}", Quoted(regulator),
      regulates(target) ? fmt::format("{} is, so ask for the two in reverse", Quoted(target))
                        : "'silence configure --regulators' changes the list"));
}

}  // namespace silenced
