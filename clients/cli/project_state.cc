#include "clients/cli/project_state.h"

#include <fmt/core.h>

#include <algorithm>

#include "clients/cli/console.h"
#include "clients/cli/json.h"
#include "core/data/error.h"
#include "core/data/text.h"

namespace silenced {

std::string_view StateName(v1::State state) {
  if (state == v1::STATE_WARMING_UP) return "warming-up";
  return state == v1::STATE_LIVE ? "live" : "failed";
}

std::string_view RouteName(const v1::Refresh& refresh) { return refresh.warm() ? "warm" : "cold"; }

std::string_view VerdictName(v1::StoredExperiment::Verdict verdict) {
  if (verdict == v1::StoredExperiment::USED) return "used";
  return verdict == v1::StoredExperiment::RELEASED ? "released" : "quarantined";
}

void NoteWarmUp(const std::string& project, std::uint32_t experiments_needed) {
  if (experiments_needed == 0) return;
  Note(fmt::format("{} is warming up: it needs {} before it has edges", project,
                   Count(experiments_needed, "more experiment")));
}

void CheckNotFailed(const v1::Status& status) {
  if (status.position().state() != v1::STATE_FAILED) return;
  throw Error(ErrorCode::kInternal,
              fmt::format("the experiments of {} are safe, but its last refresh failed: {}",
                          status.project(), status.failure()));
}

void FinishChange(Client& client, const std::string& project,
                  const v1::Acknowledgement& acknowledgement, bool wait) {
  NoteWarmUp(project, acknowledgement.experiments_needed());
  if (!wait) return;
  const Progress progress("waiting for the refresh");
  CheckNotFailed(client.Wait(project, acknowledgement.sequence()));
}

void FinishEdit(Client& client, const std::string& project, std::string_view done,
                const v1::Acknowledgement& acknowledgement, bool wait) {
  const auto& outcomes = acknowledgement.outcomes();
  const std::size_t repeats = std::count(outcomes.begin(), outcomes.end(), v1::OUTCOME_DUPLICATE);
  Note(fmt::format("{}: {} {}{}", project, done, Count(outcomes.size() - repeats, "experiment"),
                   repeats > 0 ? "; " + Count(repeats, "was", "were") + " already" : ""));
  for (const std::string& note : acknowledgement.notes()) Note(note);
  FinishChange(client, project, acknowledgement, wait);
}

std::vector<std::string> KnownGenes(Client& client, const std::string& project, std::size_t most) {
  const v1::Genes known = client.Genes(project, most);
  std::vector<std::string> names(known.genes().begin(), known.genes().end());
  names.insert(names.end(), known.regulators().begin(), known.regulators().end());
  return names;
}

void PrintProjects(Client& client, bool json) {
  const v1::ProjectList list = client.List();
  if (json) return Print(ProjectListJson(list));
  if (list.projects().empty()) return Note("there are no projects; 'silence create' makes one");
  std::string table = "project\tstate\texperiments\tgenes\tregulators\trevision\n";
  for (const v1::Status& status : list.projects()) {
    table += fmt::format("{}\t{}\t{}\t{}\t{}\t{}\n", status.project(),
                         StateName(status.position().state()), status.experiments(), status.genes(),
                         status.regulators(), status.position().revision());
  }
  Print(table);
}

}  // namespace silenced
