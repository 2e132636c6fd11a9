#include "core/data/dose.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/data/error.h"
#include "core/data/text.h"

namespace silenced {

std::vector<Dose> DosesOf(const Labels& labels, const Panel& panel) {
  constexpr std::size_t kMostGenes = 1000;
  std::vector<Dose> doses;
  for (const PerturbationKind& kind : kPerturbationKinds) {
    for (const std::string& name : labels.*kind.genes) {
      const std::optional<std::uint32_t> gene = panel.Find(name);
      if (!gene) {
        throw Error(fmt::format(
            "the {} label {} names no gene (the genes are {}); spell it as the data do, join "
            "several with ';', and leave it empty for a control",
            kind.name, Quoted(name), Sample(panel.genes(), 3)));
      }
      const auto known = std::find_if(doses.begin(), doses.end(),
                                      [&](const Dose& dose) { return dose.gene == *gene; });
      if (known == doses.end()) {
        doses.push_back({*gene, kind.dose});
      } else if (known->amount != kind.dose) {
        throw Error(fmt::format("the gene {} is labelled as perturbed in two ways; keep one",
                                Quoted(name)));
      }
      if (doses.size() > kMostGenes) {
        throw Error(ErrorCode::kTooLarge, "over 1,000 genes are labelled as perturbed at once");
      }
    }
  }
  return doses;
}

}  // namespace silenced
