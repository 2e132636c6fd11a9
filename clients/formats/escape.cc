#include "clients/formats/escape.h"

namespace silenced {

std::string TableCell(const std::string& text, char separator) {
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  const bool formula = first != std::string::npos && text.find_first_of("=+-@") == first;
  std::string cell = formula ? "'" + text : text;
  // Spreadsheets in many countries also split at semicolons.
  if (cell.find_first_of(separator == ',' ? "\"\t\r\n,;" : "\"\t\r\n") == std::string::npos) {
    return cell;
  }
  std::string quoted = "\"";
  for (const char c : cell) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

std::string JsonString(const std::string& text) {
  std::string quoted = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') quoted += '\\';
    quoted += c;
  }
  return quoted + '"';
}

std::string XmlText(const std::string& text) {
  std::string escaped;
  for (const char c : text) {
    if (c == '&' || c == '<' || c == '>' || c == '"' || c == '\'') {
      escaped.append("&#").append(std::to_string(int{c})).push_back(';');
    } else {
      escaped += c;
    }
  }
  return escaped;
}

}  // namespace silenced
