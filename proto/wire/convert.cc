#include "proto/wire/convert.h"

#include <algorithm>
#include <cstdint>

namespace silenced {

v1::Error ToWire(const Error& error) {
  v1::Error wire;
  wire.set_code(static_cast<v1::Error::Code>(error.code));
  wire.set_message(error.what());
  wire.set_retryable(error.code == ErrorCode::kUnavailable);
  if (error.experiment) wire.set_experiment(*error.experiment);
  if (error.gene) wire.set_gene(*error.gene);
  return wire;
}

Error FromWire(const v1::Error& error) {
  Error result(static_cast<ErrorCode>(error.code()), error.message());
  if (error.has_experiment()) result.experiment = error.experiment();
  if (error.has_gene()) result.gene = error.gene();
  return result;
}

v1::Labels ToWire(const Labels& labels) {
  v1::Labels wire;
  wire.set_batch(labels.batch);
  wire.mutable_tags()->insert(labels.tags.begin(), labels.tags.end());
  wire.mutable_knockout()->Assign(labels.knockout.begin(), labels.knockout.end());
  wire.mutable_knockdown()->Assign(labels.knockdown.begin(), labels.knockdown.end());
  wire.mutable_overexpression()->Assign(labels.overexpression.begin(), labels.overexpression.end());
  return wire;
}

Labels FromWire(const v1::Labels& labels) {
  return {.batch = labels.batch(),
          .tags = {labels.tags().begin(), labels.tags().end()},
          .knockout = {labels.knockout().begin(), labels.knockout().end()},
          .knockdown = {labels.knockdown().begin(), labels.knockdown().end()},
          .overexpression = {labels.overexpression().begin(), labels.overexpression().end()}};
}

v1::Values ToWire(const Values& values) {
  v1::Values wire;
  wire.mutable_values()->Assign(values.values.begin(), values.values.end());
  wire.set_sparse(values.sparse);
  wire.mutable_positions()->Assign(values.positions.begin(), values.positions.end());
  return wire;
}

v1::Experiment ToWire(const Experiment& experiment) {
  v1::Experiment wire;
  wire.set_id(experiment.id);
  *wire.mutable_labels() = ToWire(experiment.labels);
  *wire.mutable_values() = ToWire(experiment.values);
  return wire;
}

ValuesView View(const v1::Values& values) {
  return {{values.values().data(), static_cast<std::size_t>(values.values_size())},
          values.sparse(),
          {values.positions().data(), static_cast<std::size_t>(values.positions_size())}};
}

Transform TransformOf(const v1::Settings& settings) {
  Transform transform{.kind = static_cast<TransformKind>(settings.transform())};
  if (settings.has_cofactor()) transform.cofactor = settings.cofactor();
  return transform;
}

v1::Genes GenesOf(const Study& study, std::size_t most) {
  const auto copy = [&](std::span<const std::string> from, auto& to) {
    if (most > 0 && most < from.size()) from = from.first(most);
    to.Assign(from.begin(), from.end());
  };
  v1::Genes genes;
  copy(study.panel->genes(), *genes.mutable_genes());
  copy(study.regulators, *genes.mutable_regulators());
  return genes;
}

v1::EdgeList ToWire(std::span<const Edge> edges, std::span<const std::string> genes) {
  v1::EdgeList list;
  std::vector<int> listed(edges.empty() ? 0 : genes.size(), -1);
  const auto index = [&](std::uint32_t gene) {
    if (listed[gene] < 0) {
      listed[gene] = list.genes_size();
      list.add_genes(genes[gene]);
    }
    return listed[gene];
  };
  for (const Edge& edge : edges) {
    list.add_regulators(index(edge.regulator));
    list.add_targets(index(edge.target));
    list.add_scores(edge.score);
    list.add_weights(edge.weight);
  }
  return list;
}

std::vector<Edge> FromWire(const v1::EdgeList& list) {
  const int count = list.regulators_size();
  const bool valued = list.scores_size() == count && list.weights_size() == count;
  const auto named = [&](const auto& ends) {
    return std::all_of(ends.begin(), ends.end(), [&](std::uint32_t gene) {
      return gene < static_cast<std::uint32_t>(list.genes_size());
    });
  };
  if (list.targets_size() != count || !named(list.regulators()) || !named(list.targets())) {
    throw Error(ErrorCode::kInternal, "an edge list is malformed");
  }
  std::vector<Edge> edges(count);
  for (int i = 0; i < count; ++i) {
    edges[i] = {list.regulators(i), list.targets(i), valued ? list.scores(i) : 0,
                valued ? list.weights(i) : 0};
  }
  return edges;
}

WireColumns ToWire(std::span<const Column> columns, std::size_t first, std::size_t count) {
  WireColumns wire;
  const auto copy = [&](const auto& from, auto& to) {
    if (from.empty()) return;
    const auto rows = std::span(from).subspan(first, count);
    to.Assign(rows.begin(), rows.end());
  };
  for (const Column& column : columns) {
    v1::Column& added = *wire.Add();
    added.set_name(column.name);
    copy(column.numbers, *added.mutable_numbers());
    copy(column.texts, *added.mutable_texts());
  }
  return wire;
}

std::vector<Column> FromWire(const WireColumns& columns) {
  std::vector<Column> result;
  for (const v1::Column& column : columns) {
    result.push_back({column.name(),
                      {column.numbers().begin(), column.numbers().end()},
                      {column.texts().begin(), column.texts().end()}});
  }
  return result;
}

std::string Topic(const std::string& project) { return project + '\0'; }

}  // namespace silenced
