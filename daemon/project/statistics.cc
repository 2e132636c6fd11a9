#include "daemon/project/statistics.h"

#include <fmt/core.h>

#include <algorithm>

#include "daemon/log.h"
#include "proto/wire/convert.h"

namespace silenced {
namespace {

// Changes with the bytes that Moments::Save writes.
constexpr std::uint32_t kEncoding = 1;
// Less than this replays in a moment.
constexpr std::size_t kLeastBytesBetweenCheckpoints = std::size_t{1} << 18;

}  // namespace

Estimator& Statistics::CatchUp(const ProjectState& project, std::vector<std::uint64_t> touched) {
  try {
    if (estimator_ && study_.panel == project.study.panel &&
        study_.regulators == project.study.regulators && purged_ == project.progress.purged()) {
      std::sort(touched.begin(), touched.end());
      touched.erase(std::unique(touched.begin(), touched.end()), touched.end());
      if (Apply(project, touched)) return *estimator_;
    } else if (LoadCheckpoint(project) && Apply(project, Differing(project))) {
      return *estimator_;
    }
    LogDebug(fmt::format("{}: building the statistics from the experiments", project.name));
    Reset(project);
    if (Apply(project, Differing(project))) return *estimator_;
    throw Error(ErrorCode::kInternal, "the statistics are damaged");
  } catch (...) {
    Forget();
    throw;
  }
}

bool Statistics::Overtaken(const ProjectState& project) const try {
  return store_.Progress(project.id).purged() > project.cut.sequence;
} catch (const Error&) {
  return false;
}

void Statistics::Maintain(const ProjectState& project) {
  Moments& moments = estimator_->moments();
  moments.Tidy();
  // Checkpoints add at most twice the experiments' bytes.
  const std::size_t earned = project.progress.value_bytes() - checkpoint_.progress().value_bytes();
  if (moments.dense().empty() || earned < kLeastBytesBetweenCheckpoints ||
      2 * earned < moments.SavedBytes()) {
    return;
  }
  // The last room on the disk is for experiments.
  if (store_.database().FreeBytes() < 4 * moments.SavedBytes()) return;
  checkpoint_.set_generation(checkpoint_.generation() + 1);
  checkpoint_.set_encoding(kEncoding);
  checkpoint_.set_layout(estimator_->layout().Signature());
  *checkpoint_.mutable_progress() = project.progress;
  checkpoint_.mutable_progress()->set_sequence(cut_.sequence);
  checkpoint_.set_median(cut_.median);
  store_.SaveCheckpoint(project.id, checkpoint_,
                        [&](const ByteSink& write) { moments.Save(write); });
  LogDebug(fmt::format("{}: saved a checkpoint at sequence {}", project.name, cut_.sequence));
}

void Statistics::Reset(const ProjectState& project) {
  estimator_.reset();
  estimator_ = std::make_unique<Estimator>(project.study);
  study_ = project.study;
  purged_ = project.progress.purged();
  cut_ = {};
}

bool Statistics::LoadCheckpoint(const ProjectState& project) {
  Reset(project);
  try {
    checkpoint_ = store_.Manifest(project.id).value_or(stored::Checkpoint());
    if (checkpoint_.encoding() != kEncoding || checkpoint_.progress().purged() != purged_ ||
        checkpoint_.layout() != estimator_->layout().Signature()) {
      checkpoint_.clear_progress();
      return false;
    }
    estimator_->moments().Load(store_.OpenCheckpoint(project.id, checkpoint_));
  } catch (const Error& error) {
    LogWarning(fmt::format("{}: ignoring the checkpoint: {}", project.name, error.what()));
    checkpoint_.clear_progress();
    return false;
  }
  cut_ = {checkpoint_.progress().sequence(), checkpoint_.median()};
  LogDebug(fmt::format("{}: loaded the checkpoint of sequence {}", project.name, cut_.sequence));
  return true;
}

std::vector<std::uint64_t> Statistics::Differing(const ProjectState& project) const {
  std::vector<std::uint64_t> sequences;
  store_.ScanRecords(project.id, 0, [&](const stored::Record& record) {
    if (cut_.Includes(record) != project.cut.Includes(record)) {
      sequences.push_back(record.sequence());
    }
    return record.sequence() < project.cut.sequence;
  });
  return sequences;
}

bool Statistics::Apply(const ProjectState& project, std::span<const std::uint64_t> sequences) {
  if (sequences.size() > project.experiments - project.quarantined) return false;
  Moments& moments = estimator_->moments();
  std::vector<double> values(project.study.panel->size());
  const auto read = [&](const stored::Record& record) {
    if (stop_) throw Error(ErrorCode::kUnavailable, "the daemon is stopping");
    project.study.Expand(View(store_.Values(project.id, record)), record.genes(), values);
    return DosesOf(FromWire(record.labels()), *project.study.panel);
  };
  // Additions go first, so that no sum dips lower on the way than it ends.
  std::vector<stored::Record> leaving;
  for (const std::uint64_t sequence : sequences) {
    stored::Record record = store_.Record(project.id, sequence);
    const bool was_in = cut_.Includes(record);
    if (was_in == project.cut.Includes(record)) continue;
    if (was_in) {
      leaving.push_back(std::move(record));
    } else {
      moments.Add(MemberOf(record).batch, values, read(record));
    }
  }
  for (const stored::Record& record : leaving)
    moments.Remove(MemberOf(record).batch, values, read(record));
  cut_ = project.cut;
  return estimator_->Commit();
}

}  // namespace silenced
