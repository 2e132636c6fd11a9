#include "daemon/jobs/job_run.h"

#include <chrono>

#include "daemon/jobs/job_files.h"
#include "daemon/project/moment.h"
#include "proto/wire/analysis.h"

namespace silenced {
namespace {

class StoredPieces : public PieceStore {
 public:
  StoredPieces(const JobFiles& files, std::uint64_t run) : files_(files), run_(run) {}

  std::optional<std::vector<double>> Load(PieceKey key) override {
    std::optional<std::vector<double>> result = files_.LoadPiece(run_, key);
    if (result) recalled_ = true;
    return result;
  }
  void Save(PieceKey key, std::span<const double> result) override {
    files_.SavePiece(run_, key, result);
  }

  // Whether any were recalled since the last call.
  bool TakeRecalled() { return recalled_.exchange(false); }

 private:
  const JobFiles& files_;
  std::uint64_t run_;
  std::atomic<bool> recalled_ = false;
};

// Extrapolates from the pace since the last piece that was merely recalled.
class Pace {
 public:
  explicit Pace(const JobProgress& report) : report_(report) {}

  void Update(double share, bool recalled) {
    const Clock::time_point now = Clock::now();
    if (recalled) {
      since_ = now;
      share_then_ = share;
    }
    if (now < next_report_) return;
    next_report_ = now + std::chrono::milliseconds(200);
    std::optional<double> seconds;
    if (share > share_then_) {
      seconds =
          std::chrono::duration<double>(now - since_).count() * (1 - share) / (share - share_then_);
    }
    report_(share, seconds);
  }

 private:
  using Clock = std::chrono::steady_clock;

  const JobProgress& report_;
  Clock::time_point since_ = Clock::now();
  Clock::time_point next_report_ = since_ + std::chrono::milliseconds(100);
  double share_then_ = 0;
};

}  // namespace

v1::Job::Result RunJob(Store& store, MemoryBudget& budget, const ProjectState& project,
                       const stored::Job& job, const std::atomic<bool>& interrupt,
                       const JobProgress& progress) {
  const stored::Moment& moment = job.moment();
  const JobFiles files(store, project.id, job.summary().id());
  StoredPieces pieces(files, moment.sequence());
  Pace pace(progress);
  Analysis analysis = FromWire(job.analysis());
  analysis.run.pieces = &pieces;
  analysis.run.cancel = &interrupt;
  analysis.run.progress = [&](double share) { pace.Update(share, pieces.TakeRecalled()); };

  const Problem problem = ProblemAt(store, project, moment, RecordsAt(store, project.id, moment));
  const Inference inference = Analyse(analysis, problem, budget);
  // The last result stays, for those who are reading its pages.
  if (job.summary().has_result()) files.EraseResultsBefore(job.summary().result().sequence());
  v1::Job::Result result;
  result.set_sequence(moment.sequence());
  result.set_experiments(problem.experiments());
  result.set_rows(files.SaveResult(moment.sequence(), inference, problem.study.panel->genes()));
  result.set_complete(!inference.table.empty() || result.rows() != analysis.run.top);
  result.mutable_notes()->Assign(inference.notes.begin(), inference.notes.end());
  result.set_unix_milliseconds(UnixMilliseconds());
  return result;
}

}  // namespace silenced
