// The text formats whose layout is fixed by the tool that writes them. Each has its own file.
#pragma once

#include <optional>

#include "clients/formats/text_frame.h"

namespace silenced {

// Each gives nothing for a file of another format, and throws for a broken one of its own.
std::optional<TextFrame> FrameGct(const TextFile& file);
std::optional<TextFrame> FrameSeriesMatrix(const TextFile& file);
std::optional<TextFrame> FrameStarCounts(const TextFile& file);
std::optional<TextFrame> FrameHtseqCounts(const TextFile& file);

// These are ordinary tables, known by their headers. Each states the layout if it is its own.
void RecogniseFeatureCounts(const TextFile& file, TextFrame& frame);
void RecogniseAbundances(const TextFile& file, TextFrame& frame);

}  // namespace silenced
