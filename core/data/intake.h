// The input rules, the same for the daemon and for a run without it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/data/limits.h"
#include "core/data/study.h"

namespace silenced {

struct Offered {
  // For messages; empty if it is yet to be derived.
  std::string_view id;
  ValuesView values;
  const Labels* labels = nullptr;
};

struct IntakeOptions {
  // Confirms genes that differ from the panel.
  bool accept_panel = false;
  std::size_t max_genes = Limits().genes;
};

struct Admitted {
  // The untransformed values in the panel's order, unless they were offered so.
  std::optional<Values> rearranged;
  std::uint64_t fingerprint = 0;
  // Equal for experiments that measured the same genes.
  std::uint64_t pattern = 0;
  // The standard deviation of the measured, transformed values. NaN if the genes are so few that
  // it varies honestly.
  double spread = 0;
};

struct Admission {
  // The study with its transform settled and its panel grown.
  Study study;
  bool study_changed = false;
  std::vector<Admitted> experiments;
  std::vector<std::string> notes;
};

// Checks experiments that measure `genes` and matches them to the study. Throws, with the indices
// of the culprit, if any is unfit.
Admission Admit(const Study& study, std::span<const std::string> genes,
                std::span<const Offered> experiments, const IntakeOptions& options);

// Throws unless the values are laid out against that many genes, and some are measured.
void CheckShape(ValuesView values, std::size_t genes);

// Throws for labels that are unfit.
void CheckLabels(const Labels& labels, const Panel& panel);

// The warning for experiments whose values were seen before under another name.
std::string DescribeCopies(std::span<const std::string> copies);

// Whether `id` was derived from these values. Such rows repeat on purpose.
bool IsUnnamed(std::string_view id, std::uint64_t fingerprint);

}  // namespace silenced
