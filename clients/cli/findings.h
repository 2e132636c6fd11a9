// An analysis in this process, and its result on standard output.
#pragma once

#include <span>
#include <string>

#include "clients/formats/edge_writer.h"
#include "core/methods/analysis.h"

namespace silenced {

// Shows its progress and its notes.
Inference AnalyseHere(Analysis analysis, const Problem& problem);

// Its table, or else its edges, which index `genes`.
void PrintFindings(const Inference& result, std::span<const std::string> genes, EdgeFormat format);

}  // namespace silenced
