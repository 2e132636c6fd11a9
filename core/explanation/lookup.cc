#include "core/explanation/lookup.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/data/error.h"
#include "core/data/text.h"

namespace silenced {

std::array<std::uint32_t, 2> RequirePair(const Study& study, const std::string& regulator,
                                         const std::string& target) {
  const std::array genes{KnownGene(*study.panel, regulator), KnownGene(*study.panel, target)};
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
