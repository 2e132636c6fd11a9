// What `silence evaluate` found, as text, tables and pictures.
#pragma once

#include <array>
#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "core/evaluation/evaluation.h"

namespace silenced {

// In the order of PairSet.
inline constexpr std::array<std::string_view, 4> kPairSetNames = {"gold", "regulators", "all",
                                                                  "listed"};

struct ScoredList {
  std::string name;
  Evaluation evaluation;
};

struct EvaluationReport {
  const GoldStandard& gold;
  // True rows of the gold standard with a gene that the edge list never names.
  std::size_t unmatched_rows = 0;
  ScoredList list;
  std::optional<ScoredList> baseline;

  // The precision of a random ranking.
  double chance() const { return list.evaluation.curve.back().precision(); }
  // "scored 9,900 ordered pairs ..."
  std::string PairsSentence() const;
};

// One measure a line, tab-separated.
std::string MeasureTable(const EvaluationReport& report);

// Throws if WriteCurves would replace a file.
void CheckCurvesAreNew(const std::filesystem::path& folder);
void WriteCurves(const EvaluationReport& report, const std::filesystem::path& folder);

}  // namespace silenced
