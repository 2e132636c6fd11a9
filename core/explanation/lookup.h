// Genes as a user names them in a question.
#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "core/data/study.h"

namespace silenced {

// The indices of both. Throws, with the remedy, if they cannot be the ends of an edge.
std::array<std::uint32_t, 2> RequirePair(const Study& study, const std::string& regulator,
                                         const std::string& target);

}  // namespace silenced
