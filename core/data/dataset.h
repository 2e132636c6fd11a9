#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/data/intake.h"
#include "core/data/roster.h"

namespace silenced {

struct DatasetOptions {
  Transform transform;
  // Empty: every gene is a regulator.
  std::vector<std::string> regulators;
  bool quarantine = true;
  IntakeOptions intake;
};

// Experiments in memory, under the same input rules as a project in the daemon.
class Dataset {
 public:
  struct Entry {
    std::string id;
    Labels labels;
    // Against the first `genes` genes of the panel, untransformed.
    Values values;
    std::size_t genes = 0;
    std::uint64_t fingerprint = 0;
    Member member;
  };

  explicit Dataset(const DatasetOptions& options);

  // Adds all or, throwing with the culprit's indices, none. An experiment that is here already is
  // skipped. Returns sentences for the user.
  std::vector<std::string> Add(std::span<const std::string> genes,
                               std::vector<Experiment> experiments);

  // Sentences about the whole: duplicates, quarantined experiments and batches of one.
  std::vector<std::string> Notes() const;

  const Study& study() const { return study_; }
  const Roster& roster() const { return roster_; }
  const std::vector<Entry>& entries() const { return entries_; }
  bool Quarantined(const Entry& entry) const { return entry.member.Quarantined(roster_.median()); }

 private:
  Study study_;
  IntakeOptions intake_;
  Roster roster_;
  std::vector<Entry> entries_;
  // The fingerprint of each ID's values and labels.
  std::unordered_map<std::string, std::uint64_t> contents_;
  std::size_t duplicates_ = 0;
};

}  // namespace silenced
