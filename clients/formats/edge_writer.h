// Networks out, in each format. Numbers are the shortest that read back exactly.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "core/data/column.h"
#include "core/data/edge.h"

namespace silenced {

enum class EdgeFormat { kTsv, kCsv, kJson, kGraphMl, kSif, kPyScenic, kDream };

inline constexpr std::string_view kEdgeFormatNames =
    "tsv, csv, json, graphml, sif, pyscenic or dream";

std::optional<EdgeFormat> ParseEdgeFormat(std::string_view name);

using TextSink = std::function<void(std::string_view)>;

// Writes one list of edges, best first, that may come in several parts.
class EdgeWriter {
 public:
  // Writes the header. Further `columns` of numbers appear in TSV, CSV, JSON and GraphML; their
  // names are plain words.
  EdgeWriter(EdgeFormat format, TextSink sink, std::span<const Column> columns = {});

  // The edges index `genes`, which may differ from part to part.
  void Write(std::span<const Edge> edges, std::span<const std::string> genes,
             std::span<const Column> columns = {});
  void Finish();

 private:
  void DeclareNodes(std::span<const Edge> edges, std::span<const std::string> names);

  EdgeFormat format_;
  TextSink sink_;
  std::optional<double> best_score_;
  std::unordered_set<std::string> declared_;
};

// TSV lines with no header, each after `prefix`.
void WriteEdgeLines(std::span<const Edge> edges, std::span<const std::string> genes,
                    std::string_view prefix, const TextSink& sink);

}  // namespace silenced
