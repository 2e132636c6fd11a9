// Everything that `silence` prints as JSON. Each result is one line, with its line break.
#pragma once

#include <string>

#include "clients/cli/evaluate_report.h"
#include "clients/cpp/mirror.h"
#include "clients/formats/experiment_writer.h"
#include "clients/formats/inspection.h"
#include "silenced/v1/silenced.pb.h"

namespace silenced {

std::string StatusJson(const v1::Status& status);
std::string ProjectListJson(const v1::ProjectList& list);

std::string JobListJson(const v1::JobList& list);
std::string JobEventJson(const v1::Job& job);

// `command` is the one that gives the pinned network from the exported files.
std::string ManifestJson(const std::string& project, const v1::Pin& pin,
                         std::span<const SheetRow> experiments, const std::string& command);

std::string InspectionJson(const Inspection& inspection);

// A measure that is undefined or infinite is null.
std::string EvaluationJson(const EvaluationReport& report);

// A missing value is null.
std::string ExplanationJson(const v1::Explanation& edge);

// One line for each experiment.
std::string ExperimentLinesJson(const v1::ExperimentPage& page);

// All of the mirror's edges, and its last changes.
std::string SnapshotJson(const Mirror& mirror);
std::string DeltaJson(const Mirror& mirror);

}  // namespace silenced
