#include "daemon/project/moment.h"

#include <algorithm>
#include <set>
#include <utility>

#include "proto/wire/convert.h"

namespace silenced {

stored::Moment MomentOf(const ProjectState& project) {
  const Study& study = project.study;
  stored::Moment moment;
  moment.set_sequence(project.cut.sequence);
  moment.set_median(project.cut.median);
  *moment.mutable_settings() = project.settings;
  moment.mutable_regulators()->Assign(study.regulators.begin(), study.regulators.end());
  moment.set_genes(study.panel->size());
  return moment;
}

std::vector<stored::Record> RecordsAt(const Store& store, std::uint64_t project,
                                      const stored::Moment& moment) {
  const Cut cut{moment.sequence(), moment.median()};
  std::vector<stored::Record> records;
  store.ScanRecords(project, 0, [&](const stored::Record& record) {
    if (cut.Includes(record)) records.push_back(record);
    return record.sequence() < cut.sequence;
  });
  std::sort(records.begin(), records.end(),
            [](const auto& a, const auto& b) { return a.values() < b.values(); });
  return records;
}

Problem ProblemAt(const Store& store, const ProjectState& project, const stored::Moment& moment,
                  std::vector<stored::Record> records) {
  Problem problem{.study = {.transform = TransformOf(moment.settings()),
                            .regulators = {moment.regulators().begin(), moment.regulators().end()},
                            .panel = project.study.panel}};
  if (const std::vector<std::string>& genes = project.study.panel->genes();
      moment.genes() < genes.size()) {
    problem.study.panel =
        std::make_shared<const Panel>(std::vector(genes.begin(), genes.begin() + moment.genes()));
  }
  std::set<std::pair<std::string_view, std::uint64_t>> groups;
  for (const stored::Record& record : records) {
    problem.labels.push_back(FromWire(record.labels()));
    groups.emplace(record.labels().batch(), record.pattern());
  }
  problem.groups = groups.size();
  // Shared, since problems are copied.
  const auto shared = std::make_shared<const std::pair<Study, std::vector<stored::Record>>>(
      problem.study, std::move(records));
  problem.read = [&store, id = project.id, shared](std::size_t i, std::span<double> values) {
    const stored::Record& record = shared->second[i];
    shared->first.Expand(View(store.Values(id, record)), record.genes(), values);
  };
  return problem;
}

}  // namespace silenced
