#include "clients/cli/json.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <span>

#include "clients/cli/job_text.h"
#include "clients/cli/project_state.h"
#include "core/data/text.h"
#include "proto/wire/convert.h"

namespace silenced {
namespace {

using Json = nlohmann::ordered_json;

void AddPosition(Json& object, const v1::Position& position) {
  // As text, since many readers of JSON round integers of 64 bits.
  object["epoch"] = fmt::format("{:016x}", position.epoch());
  object["revision"] = position.revision();
  object["applied_sequence"] = position.applied_sequence();
  object["state"] = StateName(position.state());
}

Json JobObject(const v1::Job& job) {
  Json object = {{"id", job.id()},
                 {"title", job.title()},
                 {"state", JobStateName(job)},
                 {"progress", job.progress()},
                 {"eta_seconds", job.has_eta_seconds() ? Json(job.eta_seconds()) : Json()},
                 {"sequence", job.sequence()},
                 {"rerun_after", job.rerun_after()},
                 {"failure", job.failure().empty() ? Json() : Json(job.failure())},
                 {"result", Json()}};
  if (const v1::Job::Result& result = job.result(); job.has_result()) {
    object["result"] = {{"sequence", result.sequence()},
                        {"experiments", result.experiments()},
                        {"rows", result.rows()},
                        {"finished", UtcTime(result.unix_milliseconds())}};
  }
  return object;
}

Json JobArray(const google::protobuf::RepeatedPtrField<v1::Job>& jobs) {
  Json array = Json::array();
  for (const v1::Job& job : jobs) array.push_back(JobObject(job));
  return array;
}

Json SettingsObject(const v1::Settings& settings) {
  const Transform transform = TransformOf(settings);
  Json object;
  object["transform"] = Name(transform.kind);
  if (transform.kind == TransformKind::kAsinh) object["cofactor"] = transform.cofactor;
  object["quarantine"] = !settings.quarantine_off();
  object["top"] = settings.top();
  object["tolerance"] = settings.tolerance();
  return object;
}

Json StatusObject(const v1::Status& status) {
  Json object;
  object["project"] = status.project();
  object["experiments"] = status.experiments();
  object["applied_experiments"] = status.position().experiments();
  object["quarantined"] = status.quarantined();
  object["experiments_needed"] = status.experiments_needed();
  object["genes"] = status.genes();
  object["regulators"] = status.regulators();
  object["sequence"] = status.sequence();
  AddPosition(object, status.position());
  object["failure"] = status.failure().empty() ? Json() : Json(status.failure());
  Json& refresh = object["last_refresh"];
  if (status.has_last_refresh()) {
    refresh["route"] = RouteName(status.last_refresh());
    refresh["milliseconds"] = status.last_refresh().milliseconds();
  }
  object.update(SettingsObject(status.settings()));
  const std::int64_t last = status.last_experiment_unix_milliseconds();
  object["last_experiment"] = last == 0 ? Json() : Json(UtcTime(last));
  object["subscribers"] = status.activity().subscribers();
  object["jobs"] = JobArray(status.jobs());
  return object;
}

Json EdgeArray(std::span<const Edge> edges, const Mirror& mirror) {
  Json array = Json::array();
  for (const Edge& edge : edges) {
    Json& object = array.emplace_back();
    object["regulator"] = mirror.genes()[edge.regulator];
    object["target"] = mirror.genes()[edge.target];
    object["score"] = edge.score;
    object["weight"] = edge.weight;
  }
  return array;
}

Json EventObject(const char* type, const Mirror& mirror) {
  Json object;
  object["type"] = type;
  AddPosition(object, mirror.position());
  object["experiments"] = mirror.position().experiments();
  return object;
}

Json DiscriminationObject(const Discrimination& part) {
  return {{"discrimination_ratio", part.ratio()},
          {"mean_direct", part.direct},
          {"mean_indirect", part.indirect}};
}

Json MeasuresObject(const Evaluation& result, double chance) {
  Json object = {{"aupr", result.areas.aupr},
                 {"auroc", result.areas.auroc},
                 {"early_precision", result.early_precision},
                 {"early_precision_ratio", result.early_precision / chance}};
  object.update(DiscriminationObject(result.discrimination));
  const auto add_motif = [&](const char* name, const Discrimination& motif) {
    object[name] = DiscriminationObject(motif);
    object[name]["motifs"] = motif.count;
  };
  add_motif("cascade", result.motifs.cascade);
  add_motif("coregulation", result.motifs.coregulation);
  object["ranked_pairs"] = result.ranked_pairs;
  object["repeated_edges"] = result.repeated_edges;
  return object;
}

Json PointArray(const google::protobuf::RepeatedPtrField<v1::Explanation::Point>& points) {
  Json array = Json::array();
  for (const v1::Explanation::Point& point : points) {
    Json& object = array.emplace_back();
    object["id"] = point.id();
    object["batch"] = point.batch();
    object["regulator"] = point.regulator();
    object["target"] = point.target();
    object["centred_regulator"] = point.centred_regulator();
    object["centred_target"] = point.centred_target();
    object["influence"] = point.influence();
    object["perturbation"] = point.perturbation().empty() ? Json() : Json(point.perturbation());
  }
  return array;
}

std::string Line(const Json& json) { return json.dump() + '\n'; }

}  // namespace

std::string StatusJson(const v1::Status& status) { return Line(StatusObject(status)); }

std::string ProjectListJson(const v1::ProjectList& list) {
  Json projects = Json::array();
  for (const v1::Status& status : list.projects()) projects.push_back(StatusObject(status));
  return Line({{"projects", projects}});
}

std::string JobListJson(const v1::JobList& list) { return Line({{"jobs", JobArray(list.jobs())}}); }

std::string JobEventJson(const v1::Job& job) {
  return Line({{"type", "job"}, {"job", JobObject(job)}});
}

std::string ManifestJson(const std::string& project, const v1::Pin& pin,
                         std::span<const SheetRow> experiments, const std::string& command) {
  Json object = {{"project", project},
                 {"pin", pin.name()},
                 {"revision", pin.revision().revision()},
                 {"time", UtcTime(pin.revision().unix_milliseconds())},
                 {"version", pin.daemon_version()},
                 {"settings", SettingsObject(pin.settings())},
                 {"command", command},
                 {"regulators", std::vector(pin.regulators().begin(), pin.regulators().end())}};
  for (const SheetRow& row : experiments) object["experiments"].push_back(row.id);
  return object.dump(2) + '\n';
}

std::string ExplanationJson(const v1::Explanation& edge) {
  Json object;
  object["regulator"] = edge.regulator();
  object["target"] = edge.target();
  AddPosition(object, edge.position());
  object["experiments"] = edge.position().experiments();
  for (const std::string& sentence : edge.summary()) object["summary"].push_back(sentence);
  object["score"] = edge.score();
  object["weight"] = edge.weight();
  object["rank"] = edge.rank() == 0 ? Json() : Json(edge.rank());
  object["pairs"] = edge.pairs();
  object["correlation"] = edge.correlation();
  object["direct"] = edge.direct();
  object["indirect"] = edge.indirect();
  Json& labels = object["perturbation"];
  if (edge.has_perturbation()) {
    labels["experiments"] = edge.perturbation().experiments();
    labels["z"] = edge.perturbation().z();
    labels["score_without"] = edge.perturbation().score_without();
  }
  Json& mediators = object["mediators"] = Json::array();
  for (const v1::Explanation::Mediator& mediator : edge.mediators()) {
    Json& added = mediators.emplace_back();
    added["gene"] = mediator.gene();
    added["correlation"] = mediator.correlation();
    added["weight"] = mediator.weight();
    added["contribution"] = mediator.contribution();
  }
  object["influential"] = PointArray(edge.influential());
  object["points"] = PointArray(edge.points());
  return Line(object);
}

std::string ExperimentLinesJson(const v1::ExperimentPage& page) {
  std::string lines;
  for (const v1::StoredExperiment& one : page.experiments()) {
    const Labels labels = FromWire(one.labels());
    Json object = {{"id", one.id()},
                   {"batch", labels.batch},
                   {"verdict", VerdictName(one.verdict())},
                   {"spread", one.spread()},
                   {"sent", UtcTime(one.unix_milliseconds())},
                   {"sender", one.sender()},
                   {"tags", labels.tags}};
    for (const PerturbationKind& kind : kPerturbationKinds) object[kind.name] = labels.*kind.genes;
    lines += Line(object);
  }
  return lines;
}

std::string InspectionJson(const Inspection& inspection) {
  const TableInfo& table = inspection.table;
  Json object;
  object["file"] = inspection.file;
  object["format"] = table.format;
  Json& genes_in = object["genes_in"];
  if (table.genes_in) genes_in = *table.genes_in == Axis::kRows ? "rows" : "columns";
  object["genes"] = table.genes.size();
  object["experiments"] = inspection.experiments();
  object["usable_experiments"] = table.experiments;
  object["missing"] = inspection.stored.missing;
  object["sum"] = inspection.stored.sum;
  object["first_gene"] = table.genes.front();
  object["first_experiment"] = table.named ? Json(table.ids.front()) : Json();
  object["dropped"] = table.dropped;
  object["transform"] = Name(inspection.transform);
  object["repeated_genes"] = inspection.repeated_genes;
  object["suspicious"] = inspection.suspicious;
  object["refusal"] = inspection.refusal.empty() ? Json() : Json(inspection.refusal);
  object["notes"] = table.notes;
  // Paths and skipped titles need not be UTF-8.
  return object.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string EvaluationJson(const EvaluationReport& report) {
  const Evaluation& result = report.list.evaluation;
  const GoldStandard::Counts& counts = report.gold.counts();
  Json object = MeasuresObject(result, report.chance());
  if (report.baseline) {
    const Evaluation& baseline = report.baseline->evaluation;
    object["kappa"] = Kappa(result.discrimination, baseline.discrimination);
    object["cascade"]["kappa"] = Kappa(result.motifs.cascade, baseline.motifs.cascade);
    object["coregulation"]["kappa"] =
        Kappa(result.motifs.coregulation, baseline.motifs.coregulation);
    object["baseline"] = MeasuresObject(baseline, report.chance());
  }
  object["pair_set"] = kPairSetNames.at(static_cast<std::size_t>(report.gold.set()));
  object["undirected"] = report.gold.undirected();
  object["pairs"] = counts.pairs;
  object["true_pairs"] = counts.true_pairs;
  object["gold"] = {{"repeated_rows", counts.repeated_rows},
                    {"unmatched_rows", report.unmatched_rows},
                    {"contradictions", counts.contradictions},
                    {"self_loops", counts.self_loops}};
  return Line(object);
}

std::string SnapshotJson(const Mirror& mirror) {
  Json object = EventObject("snapshot", mirror);
  object["edges"] = EdgeArray(mirror.Edges(), mirror);
  return Line(object);
}

std::string DeltaJson(const Mirror& mirror) {
  Json object = EventObject("delta", mirror);
  object["entered"] = EdgeArray(mirror.changes().entered, mirror);
  object["left"] = EdgeArray(mirror.changes().left, mirror);
  object["changed"] = EdgeArray(mirror.changes().changed, mirror);
  return Line(object);
}

}  // namespace silenced
