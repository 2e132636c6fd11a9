#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "core/silencing/account.h"

namespace silenced {

// Keeps the `most` mediators that contribute most, of either sign, the largest first.
void KeepChiefMediators(EdgeAccount& account, std::span<const std::string> genes, std::size_t most);

// What an explanation rests on, beside the estimator's account.
struct EdgeContext {
  std::size_t experiments = 0;
  std::size_t batches = 0;
  // The project's K.
  std::size_t top = 0;
  // The experiments in which the regulator was perturbed.
  std::size_t perturbed = 0;
  // The most influential experiment, if any.
  std::string chief_id;
  double chief_influence = 0;
};

// A few plain sentences. Call KeepChiefMediators first.
std::vector<std::string> SumUp(const EdgeAccount& account, const EdgeContext& context,
                               std::span<const std::string> genes);

}  // namespace silenced
