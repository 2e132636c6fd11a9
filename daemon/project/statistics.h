#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "core/silencing/estimator.h"
#include "daemon/project/state.h"
#include "daemon/store/store.h"

namespace silenced {

// Keeps a project's estimator in step with the stored experiments, and checkpoints it.
class Statistics {
 public:
  // Once `stop` is set, long work ends in an exception.
  Statistics(Store& store, const std::atomic<bool>& stop) : store_(store), stop_(stop) {}

  // Returns an estimator that holds the experiments of `project.cut`, ready to solve. `touched`
  // covers every record that entered or left since the last call.
  Estimator& CatchUp(const ProjectState& project, std::vector<std::uint64_t> touched);

  // Null before CatchUp, and after one that threw.
  Estimator* estimator() { return estimator_.get(); }
  void Forget() { estimator_.reset(); }

  // Whether a later purge has erased values that `project` may need.
  bool Overtaken(const ProjectState& project) const;

  // Work for an idle moment after CatchUp: folds, and checkpoints if one is due.
  void Maintain(const ProjectState& project);

 private:
  void Reset(const ProjectState& project);
  bool LoadCheckpoint(const ProjectState& project);
  std::vector<std::uint64_t> Differing(const ProjectState& project) const;
  // False if the statistics are damaged or a rebuild is less work.
  bool Apply(const ProjectState& project, std::span<const std::uint64_t> sequences);

  Store& store_;
  const std::atomic<bool>& stop_;
  std::unique_ptr<Estimator> estimator_;
  // What the estimator was made for, and what it holds.
  Study study_;
  std::uint64_t purged_ = 0;
  Cut cut_;
  stored::Checkpoint checkpoint_;
};

}  // namespace silenced
