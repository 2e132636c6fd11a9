#include "daemon/net/request_size.h"

#include <fmt/core.h>
#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/wire_format_lite.h>

#include "core/data/error.h"
#include "core/data/text.h"
#include "silenced/v1/silenced.pb.h"

namespace silenced {
namespace {

using google::protobuf::internal::WireFormatLite;
using google::protobuf::io::CodedInputStream;

constexpr std::size_t kMostParts = 2'000'000;
constexpr std::size_t kBytesPerPart = 128;
constexpr std::size_t kBytesPerRequest = 1024;

// A path of field numbers, two digits each.
constexpr int Path(int outer, int field) { return outer * 100 + field; }

// Whether the field is a message that can hold a list of strings or messages.
bool HoldsLists(int path) {
  constexpr int kExperiment =
      Path(v1::Request::kSendFieldNumber, v1::SendRequest::kExperimentsFieldNumber);
  constexpr int kAnalysis =
      Path(v1::Request::kStartJobFieldNumber, v1::StartJobRequest::kAnalysisFieldNumber);
  switch (path) {
    case kExperiment:
    case Path(kExperiment, v1::Experiment::kLabelsFieldNumber):
    case kAnalysis:
    case Path(kAnalysis, v1::Analysis::kGeneSetsFieldNumber):
    case Path(v1::Request::kRelabelFieldNumber, v1::RelabelRequest::kLabelsFieldNumber):
    case Path(v1::Request::kConfigureFieldNumber, v1::ConfigureRequest::kRegulatorsFieldNumber):
      return true;
    default:
      return path > v1::Request::kProjectFieldNumber && path < 100;
  }
}

// It stops at anything malformed, and so will the parser.
void CountParts(CodedInputStream& input, int outer, std::size_t& parts) {
  while (const std::uint32_t tag = input.ReadTag()) {
    if (++parts > kMostParts) {
      throw Error(ErrorCode::kTooLarge,
                  fmt::format("a request may hold {}; send less at once",
                              Count(kMostParts, "name or other field", "names and other fields")));
    }
    const int field = WireFormatLite::GetTagFieldNumber(tag);
    if (WireFormatLite::GetTagWireType(tag) == WireFormatLite::WIRETYPE_LENGTH_DELIMITED &&
        field < 100 && HoldsLists(Path(outer, field))) {
      const CodedInputStream::Limit limit = input.ReadLengthAndPushLimit();
      CountParts(input, Path(outer, field), parts);
      input.Skip(input.BytesUntilLimit());
      input.PopLimit(limit);
    } else if (!WireFormatLite::SkipField(&input, tag)) {
      return;
    }
  }
}

}  // namespace

std::size_t ParsedBytes(std::string_view request) {
  CodedInputStream input(reinterpret_cast<const std::uint8_t*>(request.data()),
                         static_cast<int>(request.size()));
  std::size_t parts = 0;
  CountParts(input, 0, parts);
  return request.size() + parts * kBytesPerPart + kBytesPerRequest;
}

}  // namespace silenced
