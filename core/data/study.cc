#include "core/data/study.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "core/data/error.h"
#include "core/data/text.h"

namespace silenced {

std::vector<std::uint32_t> Study::RegulatorIndices() const {
  std::vector<std::uint32_t> indices(regulators.empty() ? panel->size() : 0);
  std::iota(indices.begin(), indices.end(), 0);
  for (const std::string& name : regulators) {
    if (const auto gene = panel->Find(name)) indices.push_back(*gene);
  }
  std::sort(indices.begin(), indices.end());
  indices.erase(std::unique(indices.begin(), indices.end()), indices.end());
  return indices;
}

std::string Study::CheckRegulators() const {
  std::vector<std::string> unmatched;
  std::copy_if(regulators.begin(), regulators.end(), std::back_inserter(unmatched),
               [&](const std::string& name) { return !panel->Find(name); });
  if (unmatched.empty()) return {};

  const std::size_t matched = regulators.size() - unmatched.size();
  const std::size_t recased = CountIgnoringCase(unmatched, panel->genes());
  const std::string lists =
      fmt::format("regulators: {}; genes: {}", Sample(unmatched), Sample(panel->genes()));
  // Case tells genes apart in some species, so it is never ignored.
  if (recased > matched) {
    throw Error(
        fmt::format("the letter case of {} differs from the genes' ({}); spell them as the data do",
                    Count(recased, "regulator"), lists));
  }
  if (matched == 0) {
    throw Error(fmt::format(
        "no regulator matches a gene ({}); use the same kind of names in the list and the data",
        lists));
  }
  return fmt::format("{} of {} match a gene; not in the data{}: {}", matched,
                     Count(regulators.size(), "regulator"),
                     recased > 0 ? fmt::format(" ({} only by letter case)", recased) : "",
                     Sample(unmatched));
}

void Study::Expand(ValuesView values, std::size_t genes, std::span<double> out) const {
  const std::span<double> stored = out.first(genes);
  if (values.sparse) {
    std::vector<double> entries(values.values.begin(), values.values.end());
    Apply(transform, entries);
    std::fill(stored.begin(), stored.end(), 0);
    for (std::size_t i = 0; i < entries.size(); ++i) stored[values.positions[i]] = entries[i];
  } else {
    std::copy(values.values.begin(), values.values.end(), stored.begin());
    Apply(transform, stored);
  }
  std::fill(stored.end(), out.end(), kMissing);
}

}  // namespace silenced
