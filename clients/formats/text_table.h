#pragma once

#include <filesystem>
#include <memory>

#include "clients/formats/reader.h"
#include "clients/formats/text_frame.h"

namespace silenced {

// Reads a frame of `file`, which came from `path`, in either orientation. Names are checked here,
// and values as their block is read. Memory is the text and one block.
std::unique_ptr<Reader> OpenTextTable(const std::filesystem::path& path, TextFile file,
                                      TextFrame frame, const ReadOptions& options);

}  // namespace silenced
