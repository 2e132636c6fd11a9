#pragma once

#include <cstdint>
#include <vector>

#include "core/data/experiment.h"
#include "core/data/panel.h"

namespace silenced {

// How far an experiment pushed one gene, as in kPerturbationKinds. Sums and products are exact.
struct Dose {
  std::uint32_t gene = 0;
  double amount = 0;
};

// Throws for a label that names no gene of the panel, or one gene in two ways.
std::vector<Dose> DosesOf(const Labels& labels, const Panel& panel);

}  // namespace silenced
