#include "clients/cli/edge_table.h"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <vector>

#include "clients/cli/console.h"
#include "core/data/parallel.h"

namespace silenced {
namespace {

// Threads format a round of chunks, which are then written in order.
constexpr std::size_t kChunkEdges = 4096;
constexpr std::size_t kRoundChunks = 32;
constexpr std::size_t kLongestNumber = 24;

// A name as a cell that a spreadsheet takes for text, not for a formula or an open quotation.
std::string Cell(const std::string& name) {
  std::string text = name.find_first_of("=+-@") == 0 ? "'" + name : name;
  if (text.find('"') == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

void FormatLines(std::span<const Edge> edges, std::span<const std::string> cells,
                 std::string_view prefix, std::string& text) {
  std::size_t room = edges.size() * (prefix.size() + 2 * kLongestNumber + 4);
  for (const Edge& edge : edges) room += cells[edge.regulator].size() + cells[edge.target].size();
  text.resize(room);
  char* end = text.data();
  for (const Edge& edge : edges) {
    end = fmt::format_to(end, FMT_COMPILE("{}{}\t{}\t{}\t{}\n"), prefix, cells[edge.regulator],
                         cells[edge.target], edge.score, edge.weight);
  }
  text.resize(end - text.data());
}

}  // namespace

void PrintEdges(std::span<const Edge> edges, std::span<const std::string> genes,
                std::string_view prefix) {
  std::vector<std::string> cells(genes.size());
  std::transform(genes.begin(), genes.end(), cells.begin(), Cell);
  std::vector<std::string> texts(kRoundChunks);
  while (!edges.empty()) {
    const auto round = edges.first(std::min(edges.size(), kRoundChunks * kChunkEdges));
    const std::size_t chunks = (round.size() + kChunkEdges - 1) / kChunkEdges;
    ParallelFor(chunks, round.size() * 32, [&](std::size_t chunk) {
      const auto rest = round.subspan(chunk * kChunkEdges);
      FormatLines(rest.first(std::min(rest.size(), kChunkEdges)), cells, prefix, texts[chunk]);
    });
    for (std::size_t chunk = 0; chunk < chunks; ++chunk) Print(texts[chunk]);
    edges = edges.subspan(round.size());
  }
}

}  // namespace silenced
