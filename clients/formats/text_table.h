#pragma once

#include <filesystem>
#include <memory>

#include "clients/formats/reader.h"

namespace silenced {

// Reads delimited text in either orientation. Names and row lengths are checked here, and values
// as their block is read. Memory is the text and one block.
std::unique_ptr<Reader> OpenTextTable(const std::filesystem::path& path,
                                      const ReadOptions& options);

}  // namespace silenced
