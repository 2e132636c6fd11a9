// Users' text as it must be written to stay text in each kind of file. It holds no control
// characters, except for tags in a cell.
#pragma once

#include <string>

namespace silenced {

// For a table with this separator. A spreadsheet takes it for neither a formula nor two cells.
std::string TableCell(const std::string& text, char separator = '\t');

std::string JsonString(const std::string& text);

// For XML content and attributes.
std::string XmlText(const std::string& text);

}  // namespace silenced
