// Between the protocol's messages and core's types.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/data/column.h"
#include "core/data/edge.h"
#include "core/data/error.h"
#include "core/data/experiment.h"
#include "core/data/study.h"
#include "silenced/v1/silenced.pb.h"

namespace silenced {

inline constexpr unsigned kProtocolVersion = 1;

v1::Error ToWire(const Error& error);
Error FromWire(const v1::Error& error);

v1::Labels ToWire(const Labels& labels);
Labels FromWire(const v1::Labels& labels);

v1::Values ToWire(const Values& values);
v1::Experiment ToWire(const Experiment& experiment);

// Valid as long as `values` is.
ValuesView View(const v1::Values& values);

Transform TransformOf(const v1::Settings& settings);

// With `most`, only the first so many of each list.
v1::Genes GenesOf(const Study& study, std::size_t most = 0);

// The list names only the genes that its edges touch.
v1::EdgeList ToWire(std::span<const Edge> edges, std::span<const std::string> genes);

// The edges index the list's own genes. Scores and weights are zero where it has none.
std::vector<Edge> FromWire(const v1::EdgeList& list);

using WireColumns = google::protobuf::RepeatedPtrField<v1::Column>;

// The rows from `first` on, `count` of them.
WireColumns ToWire(std::span<const Column> columns, std::size_t first, std::size_t count);
std::vector<Column> FromWire(const WireColumns& columns);

// The topic of a project's events.
std::string Topic(const std::string& project);

}  // namespace silenced
