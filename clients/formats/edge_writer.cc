#include "clients/formats/edge_writer.h"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <utility>

#include "clients/formats/escape.h"
#include "clients/formats/names.h"
#include "core/data/parallel.h"

namespace silenced {
namespace {

struct EdgeStyle {
  std::string_view name;
  std::string_view header;
  std::string_view footer;
  std::string (*escape)(const std::string&);
};

std::string TabCell(const std::string& name) { return TableCell(name); }
std::string CommaCell(const std::string& name) { return TableCell(name, ','); }
std::string Verbatim(const std::string& name) { return name; }

constexpr std::string_view kGraphMlHeader = R"(<?xml version="1.0" encoding="UTF-8"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
<key id="name" for="node" attr.name="name" attr.type="string"/>
<key id="score" for="edge" attr.name="score" attr.type="double"/>
<key id="weight" for="edge" attr.name="weight" attr.type="double"/>
)";

// In the order of EdgeFormat.
constexpr std::array<EdgeStyle, 7> kEdgeStyles = {{
    {"tsv", "regulator\ttarget\tscore\tweight", "", TabCell},
    {"csv", "regulator,target,score,weight", "", CommaCell},
    {"json", "[", "\n]\n", JsonString},
    {"graphml", kGraphMlHeader, "</graph>\n</graphml>\n", XmlText},
    {"sif", "", "", Verbatim},
    {"pyscenic", "TF\ttarget\timportance\n", "", TabCell},
    {"dream", "", "", TabCell},
}};

const EdgeStyle& StyleOf(EdgeFormat format) {
  return kEdgeStyles.at(static_cast<std::size_t>(format));
}

struct LineFormat {
  EdgeFormat format;
  std::string_view prefix;
  // Escaped.
  std::vector<std::string> names;
  double best_score = 1;
  // Their rows count from `first`.
  std::span<const Column> columns;
  const Edge* first = nullptr;

  // No line is longer than this beside its genes' names.
  std::size_t room() const {
    std::size_t bytes = prefix.size() + 160;
    for (const Column& column : columns) bytes += column.name.size() + 48;
    return bytes;
  }

  // `pattern` takes a column's name and its number.
  char* Close(const Edge& edge, std::string_view pattern, std::string_view tail, char* end) const {
    for (const Column& column : columns) {
      end = fmt::format_to(end, fmt::runtime(pattern), column.name, column.numbers[&edge - first]);
    }
    return std::copy(tail.begin(), tail.end(), end);
  }

  char* Append(const Edge& edge, char* end) const {
    end = std::copy(prefix.begin(), prefix.end(), end);
    const std::string& from = names[edge.regulator];
    const std::string& to = names[edge.target];
    switch (format) {
      case EdgeFormat::kTsv:
      case EdgeFormat::kCsv: {
        const char gap = format == EdgeFormat::kTsv ? '\t' : ',';
        end = fmt::format_to(end, FMT_COMPILE("{}{}{}{}{}{}{}"), from, gap, to, gap, edge.score,
                             gap, edge.weight);
        return Close(edge, gap == ',' ? ",{1}" : "\t{1}", "\n", end);
      }
      case EdgeFormat::kJson:
        end = fmt::format_to(
            end, FMT_COMPILE(",\n{{\"regulator\":{},\"target\":{},\"score\":{},\"weight\":{}"),
            from, to, edge.score, edge.weight);
        return Close(edge, ",\"{}\":{}", "}", end);
      case EdgeFormat::kGraphMl:
        end = fmt::format_to(end,
                             FMT_COMPILE("<edge source=\"{}\" target=\"{}\"><data key=\"score\">{}"
                                         "</data><data key=\"weight\">{}</data>"),
                             from, to, edge.score, edge.weight);
        return Close(edge, "<data key=\"{}\">{}</data>", "</edge>\n", end);
      case EdgeFormat::kSif:
        return fmt::format_to(end, FMT_COMPILE("{}\t{}\t{}\n"), from,
                              edge.weight < 0 ? "represses" : "activates", to);
      case EdgeFormat::kPyScenic:
      case EdgeFormat::kDream:
        break;
    }
    // DREAM's confidences lie between 0 and 1.
    return fmt::format_to(end, FMT_COMPILE("{}\t{}\t{}\n"), from, to,
                          format == EdgeFormat::kDream ? edge.score / best_score : edge.score);
  }
};

std::vector<std::string> Escaped(std::span<const std::string> genes, EdgeFormat format) {
  std::vector<std::string> names(genes.size());
  std::transform(genes.begin(), genes.end(), names.begin(), StyleOf(format).escape);
  return names;
}

// Threads format a round of chunks, which are then written in order.
void WriteLines(std::span<const Edge> edges, const LineFormat& line, const TextSink& sink) {
  constexpr std::size_t kChunkEdges = 4096;
  std::vector<std::string> texts(32);
  while (!edges.empty()) {
    const auto round = edges.first(std::min(edges.size(), texts.size() * kChunkEdges));
    const std::size_t chunks = (round.size() + kChunkEdges - 1) / kChunkEdges;
    ParallelFor(chunks, round.size() * 32, [&](std::size_t index) {
      const auto rest = round.subspan(index * kChunkEdges);
      const auto chunk = rest.first(std::min(rest.size(), kChunkEdges));
      std::size_t room = chunk.size() * line.room();
      for (const Edge& edge : chunk) {
        room += line.names[edge.regulator].size() + line.names[edge.target].size();
      }
      std::string& text = texts[index];
      text.resize(room);
      char* end = text.data();
      for (const Edge& edge : chunk) end = line.Append(edge, end);
      text.resize(end - text.data());
    });
    for (std::size_t index = 0; index < chunks; ++index) sink(texts[index]);
    edges = edges.subspan(round.size());
  }
}

}  // namespace

std::optional<EdgeFormat> ParseEdgeFormat(std::string_view name) {
  for (std::size_t i = 0; i < kEdgeStyles.size(); ++i) {
    if (kEdgeStyles[i].name == Simplified(name)) return static_cast<EdgeFormat>(i);
  }
  return std::nullopt;
}

EdgeWriter::EdgeWriter(EdgeFormat format, TextSink sink, std::span<const Column> columns)
    : format_(format), sink_(std::move(sink)) {
  std::string header(StyleOf(format).header);
  if (format == EdgeFormat::kTsv || format == EdgeFormat::kCsv) {
    for (const Column& column : columns) {
      header += (format == EdgeFormat::kTsv ? '\t' : ',') + column.name;
    }
    header += '\n';
  } else if (format == EdgeFormat::kGraphMl) {
    for (const Column& column : columns) {
      header += fmt::format(
          "<key id=\"{0}\" for=\"edge\" attr.name=\"{0}\" attr.type=\"double\"/>\n", column.name);
    }
    header += "<graph id=\"network\" edgedefault=\"directed\">\n";
  }
  sink_(header);
}

void EdgeWriter::Write(std::span<const Edge> edges, std::span<const std::string> genes,
                       std::span<const Column> columns) {
  if (edges.empty()) return;
  // In JSON a comma leads each edge but the first.
  std::size_t skipped = !best_score_ && format_ == EdgeFormat::kJson ? 1 : 0;
  if (!best_score_) best_score_ = edges.front().score;
  const LineFormat line{format_, {}, Escaped(genes, format_), *best_score_, columns, edges.data()};
  if (format_ == EdgeFormat::kGraphMl) DeclareNodes(edges, line.names);
  WriteLines(edges, line,
             [&](std::string_view text) { sink_(text.substr(std::exchange(skipped, 0))); });
}

void EdgeWriter::Finish() { sink_(StyleOf(format_).footer); }

void EdgeWriter::DeclareNodes(std::span<const Edge> edges, std::span<const std::string> names) {
  std::vector<bool> used(names.size());
  for (const Edge& edge : edges) used[edge.regulator] = used[edge.target] = true;
  std::string text;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (!used[i] || !declared_.insert(names[i]).second) continue;
    text += fmt::format("<node id=\"{0}\"><data key=\"name\">{0}</data></node>\n", names[i]);
  }
  sink_(text);
}

void WriteEdgeLines(std::span<const Edge> edges, std::span<const std::string> genes,
                    std::string_view prefix, const TextSink& sink) {
  WriteLines(edges, {EdgeFormat::kTsv, prefix, Escaped(genes, EdgeFormat::kTsv)}, sink);
}

}  // namespace silenced
