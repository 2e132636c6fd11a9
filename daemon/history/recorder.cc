#include "daemon/history/recorder.h"

#include <algorithm>
#include <utility>

#include "daemon/history/past.h"
#include "daemon/project/moment.h"
#include "daemon/store/keys.h"

namespace silenced {

void Recorder::Record(const ProjectState& project, const NetworkState& network) {
  if (const std::uint64_t now = database_.derived_openings(); std::exchange(opening_, now) != now) {
    kept_.reset();
    stored_regulators_ = 0;
  }
  std::vector<KeptRevision> kept;
  if (auto known = std::exchange(kept_, std::nullopt)) {
    kept = std::move(*known);
  } else {
    for (const v1::Revision& each : KeptRevisions(database_, project.id)) {
      kept.push_back({each.revision(), each.unix_milliseconds(), each.edges()});
    }
  }
  stored::Past past;
  v1::Revision& revision = *past.mutable_revision();
  revision.set_revision(network.position.revision());
  // The clock may be set back.
  revision.set_unix_milliseconds(
      std::max(UnixMilliseconds(), kept.empty() ? 0 : kept.back().unix_milliseconds));
  revision.set_sequence(network.position.applied_sequence());
  revision.set_experiments(network.position.experiments());
  revision.set_edges(network.exact.size());

  Database::Batch batch(database_, Family::kResults);
  stored::Network latest = network.Stored();
  batch.Put(keys::Network(project.id), latest.SerializeAsString());
  past.mutable_exact()->Swap(latest.mutable_exact());
  past.set_complete(network.complete);
  past.set_daemon_version(SILENCED_VERSION);
  *past.mutable_moment() = MomentOf(project);
  past.set_regulators(HashNames(project.study.regulators));
  v1::Genes list;
  list.mutable_regulators()->Swap(past.mutable_moment()->mutable_regulators());
  if (past.regulators() != stored_regulators_) {
    batch.Put(keys::Regulators(project.id, past.regulators()), list.SerializeAsString());
  }
  batch.Put(keys::Revision(project.id, revision.revision()), revision.SerializeAsString());
  batch.Put(keys::Past(project.id, revision.revision()), past.SerializeAsString());
  kept.push_back({revision.revision(), revision.unix_milliseconds(), revision.edges()});
  for (const std::uint64_t gone : Thin(kept)) {
    batch.Erase(keys::Revision(project.id, gone));
    batch.Erase(keys::Past(project.id, gone));
  }
  batch.Write();
  kept_ = std::move(kept);
  stored_regulators_ = past.regulators();
}

}  // namespace silenced
