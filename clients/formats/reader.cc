#include "clients/formats/reader.h"

#include "clients/formats/binary_formats.h"
#include "clients/formats/qpcr.h"
#include "clients/formats/text_table.h"
#include "clients/formats/tool_tables.h"

namespace silenced {
namespace {

TextFrame RecogniseFrame(const TextFile& file) {
  for (const auto frame_format : {FrameGct, FrameSeriesMatrix, FrameStarCounts, FrameHtseqCounts}) {
    if (std::optional<TextFrame> frame = frame_format(file)) return std::move(*frame);
  }
  TextFrame frame = FindFrame(file);
  RecogniseFeatureCounts(file, frame);
  RecogniseAbundances(file, frame);
  return frame;
}

}  // namespace

std::unique_ptr<Reader> OpenTable(const std::filesystem::path& path, const ReadOptions& options) {
  if (auto reader = OpenBinaryTable(path, options)) return reader;
  TextFile file(path);
  if (auto reader = OpenQpcr(file, options)) return reader;
  TextFrame frame = RecogniseFrame(file);
  return OpenTextTable(path, std::move(file), std::move(frame), options);
}

}  // namespace silenced
