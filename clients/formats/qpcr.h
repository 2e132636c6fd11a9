#pragma once

#include <memory>

#include "clients/formats/reader.h"
#include "clients/formats/text_file.h"

namespace silenced {

// Reads a qPCR export with one row a well and target. A sample's value for a target is the mean
// Ct of its wells, negated so that more transcript is a larger value. Null for another format.
std::unique_ptr<Reader> OpenQpcr(const TextFile& file, const ReadOptions& options);

}  // namespace silenced
