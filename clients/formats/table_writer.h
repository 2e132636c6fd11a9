#pragma once

#include <span>

#include "clients/formats/edge_writer.h"

namespace silenced {

// As CSV or as a JSON array of objects, or for any other format as TSV. A number that is not finite
// is an empty cell, or null.
void WriteTable(std::span<const Column> columns, EdgeFormat format, const TextSink& sink);

}  // namespace silenced
