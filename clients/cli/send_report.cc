#include "clients/cli/send_report.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <optional>
#include <utility>

#include "clients/cli/console.h"
#include "core/data/text.h"

namespace silenced {
namespace {

// The path of a new private file with one ID a line, if it could be written.
std::optional<std::string> SaveIds(std::span<const std::string> ids) {
  const char* folder = std::getenv("TMPDIR");
  std::string path = fmt::format("{}/silence-stored-XXXXXX", folder != nullptr ? folder : "/tmp");
  const int descriptor = mkstemp(path.data());
  if (descriptor < 0) return {};
  close(descriptor);
  if (!(std::ofstream(path) << fmt::format("{}", fmt::join(ids, "\n")) << std::endl)) return {};
  return path;
}

}  // namespace

SendReport::SendReport(std::string project) : project_(std::move(project)) {}

void SendReport::Add(std::span<const Experiment> experiments, bool unnamed,
                     const v1::Acknowledgement& acknowledgement) {
  for (int i = 0; i < acknowledgement.outcomes_size(); ++i) {
    switch (acknowledgement.outcomes(i)) {
      case v1::OUTCOME_DUPLICATE:
        ++duplicates_;
        if (unnamed) ++unnamed_duplicates_;
        break;
      case v1::OUTCOME_REPLACED:
        ++replaced_;
        break;
      case v1::OUTCOME_PURGED:  // a note of the daemon names them
        break;
      case v1::OUTCOME_RETRACTED:
        retracted_.push_back(experiments[i].id);
        break;
      default:
        stored_.push_back(experiments[i].id);
    }
  }
  for (const std::size_t index : acknowledgement.quarantined()) {
    if (index < experiments.size()) quarantined_.push_back(experiments[index].id);
  }
  for (const std::string& note : acknowledgement.notes()) NoteOnce(note);
  last_ = acknowledgement;
}

void SendReport::Summarise() const {
  std::string line = fmt::format("{}: stored {}", project_, Count(stored_.size(), "experiment"));
  if (replaced_ > 0) line += ", replaced " + Count(replaced_, "experiment");
  if (duplicates_ > 0) line += ", skipped " + Count(duplicates_, "duplicate");
  Note(line);
  if (unnamed_duplicates_ > 0) {
    Note(
        fmt::format("skipped {} whose values were sent before; if they are new experiments, "
                    "naming them (in a first column, or with --samples) keeps them",
                    Count(unnamed_duplicates_, "unnamed row")));
  }
  if (!retracted_.empty()) {
    Note(fmt::format("{} retracted unless sent with --replace: {}",
                     Count(retracted_.size(), "experiment stays", "experiments stay"),
                     Sample(retracted_)));
  }
  if (!quarantined_.empty()) {
    Note(
        fmt::format("quarantined {} on another scale than the rest: {}; they are kept but not "
                    "used, so correct their units and send them again with --replace, or keep "
                    "them as they are with 'silence release'",
                    Count(quarantined_.size(), "experiment"), Sample(quarantined_, 20)));
  }
}

void SendReport::ExplainPartialSend() const {
  if (stored_.empty() && replaced_ == 0) return;
  Summarise();
  Note(
      "the send stopped part-way; to finish it, mend the error below and send the same files "
      "again, which skips what is stored");
  if (stored_.empty()) return;
  if (const std::optional<std::string> ids = SaveIds(stored_)) {
    Note(
        fmt::format("to take out what was stored instead, run: xargs -d '\\n' -a {} silence "
                    "retract {} --",
                    *ids, project_));
  }
}

}  // namespace silenced
