// Flow Cytometry Standard files in list mode. An event is an experiment and a channel is a gene.
#pragma once

#include <filesystem>
#include <memory>
#include <string_view>

#include "clients/formats/reader.h"

namespace silenced {

bool StartsFcs(std::string_view start);

// Events are named by a hash of the file's values and their number in it. File names would not do,
// as every plate has an A1.fcs, nor would an event's values, which recur at low resolution.
std::unique_ptr<Reader> OpenFcs(const std::filesystem::path& path, const ReadOptions& options);

}  // namespace silenced
