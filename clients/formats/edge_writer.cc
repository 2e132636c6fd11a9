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
<graph id="network" edgedefault="directed">
)";

// In the order of EdgeFormat.
constexpr std::array<EdgeStyle, 7> kEdgeStyles = {{
    {"tsv", "regulator\ttarget\tscore\tweight\n", "", TabCell},
    {"csv", "regulator,target,score,weight\n", "", CommaCell},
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

  // No line is longer than this beside its prefix and names.
  static constexpr std::size_t kRoom = 160;

  char* Append(const Edge& edge, char* end) const {
    end = std::copy(prefix.begin(), prefix.end(), end);
    const std::string& from = names[edge.regulator];
    const std::string& to = names[edge.target];
    switch (format) {
      case EdgeFormat::kTsv:
      case EdgeFormat::kCsv: {
        const char gap = format == EdgeFormat::kTsv ? '\t' : ',';
        return fmt::format_to(end, FMT_COMPILE("{}{}{}{}{}{}{}\n"), from, gap, to, gap, edge.score,
                              gap, edge.weight);
      }
      case EdgeFormat::kJson:
        return fmt::format_to(
            end, FMT_COMPILE(",\n{{\"regulator\":{},\"target\":{},\"score\":{},\"weight\":{}}}"),
            from, to, edge.score, edge.weight);
      case EdgeFormat::kGraphMl:
        return fmt::format_to(end,
                              FMT_COMPILE("<edge source=\"{}\" target=\"{}\"><data key=\"score\">{}"
                                          "</data><data key=\"weight\">{}</data></edge>\n"),
                              from, to, edge.score, edge.weight);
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
      std::size_t room = chunk.size() * (line.prefix.size() + LineFormat::kRoom);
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

EdgeWriter::EdgeWriter(EdgeFormat format, TextSink sink) : format_(format), sink_(std::move(sink)) {
  sink_(StyleOf(format_).header);
}

void EdgeWriter::Write(std::span<const Edge> edges, std::span<const std::string> genes) {
  if (edges.empty()) return;
  // In JSON a comma leads each edge but the first.
  std::size_t skipped = !best_score_ && format_ == EdgeFormat::kJson ? 1 : 0;
  if (!best_score_) best_score_ = edges.front().score;
  const LineFormat line{format_, {}, Escaped(genes, format_), *best_score_};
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
