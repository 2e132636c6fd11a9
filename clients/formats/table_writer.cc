#include "clients/formats/table_writer.h"

#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "clients/formats/escape.h"

namespace silenced {

void WriteTable(std::span<const Column> columns, EdgeFormat format, const TextSink& sink) {
  constexpr std::size_t kFlushBytes = 1 << 16;
  const bool json = format == EdgeFormat::kJson;
  const char gap = json || format == EdgeFormat::kCsv ? ',' : '\t';
  const auto cell = [&](const Column& column, std::size_t row) -> std::string {
    if (!column.texts.empty()) {
      return json ? JsonString(column.texts[row]) : TableCell(column.texts[row], gap);
    }
    if (std::isfinite(column.numbers[row])) return fmt::to_string(column.numbers[row]);
    return json ? "null" : "";
  };
  std::string text = json ? "[" : "";
  if (!json) {
    for (const Column& column : columns) text += TableCell(column.name, gap) + gap;
    text.back() = '\n';
  }
  for (std::size_t row = 0; row < columns.front().size(); ++row) {
    if (json) text += row == 0 ? "\n{" : ",\n{";
    for (const Column& column : columns) {
      if (json) text += JsonString(column.name) + ':';
      text += cell(column, row) + gap;
    }
    text.back() = json ? '}' : '\n';
    if (text.size() > kFlushBytes) sink(std::exchange(text, {}));
  }
  sink(json ? text + "\n]\n" : text);
}

}  // namespace silenced
