#include "clients/formats/zipped_xml.h"

#include <expat.h>
#include <fmt/format.h>
#include <minizip/unzip.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <exception>
#include <new>

#include "clients/formats/names.h"
#include "core/data/error.h"
#include "core/data/text.h"

namespace silenced {
namespace {

// Real workbooks unpack to about ten times their size, and a zip bomb to a thousand times.
constexpr std::uint64_t kMostExpansion = 200;
constexpr std::uint64_t kAlwaysAllowedBytes = 64'000'000;
constexpr std::uint64_t kMostUnpackedBytes = 2'000'000'000;
constexpr int kXmlChunkBytes = 1 << 16;

std::string_view WithoutPrefix(std::string_view name) { return name.substr(name.find(':') + 1); }

std::string PartKey(std::string_view part) {
  std::string key(part);
  for (char& c : key) c = c == '\\' ? '/' : ToLower(c);
  return key;
}

unzFile OpenInMemory(std::string_view bytes) {
  zlib_filefunc64_def functions{};
  fill_fopen64_filefunc(&functions);
  functions.zopen64_file = [](void*, const void* source, int) -> void* {
    const auto& view = *static_cast<const std::string_view*>(source);
    return fmemopen(const_cast<char*>(view.data()), view.size(), "rb");
  };
  return unzOpen2_64(&bytes, &functions);
}

// Carries a visitor's exception past the frames of the C parser.
class XmlStream {
 public:
  explicit XmlStream(const XmlVisitor& visitor) : visitor_(visitor) {
    if (!parser_) throw std::bad_alloc();
    XML_SetUserData(parser(), this);
    XML_SetStartElementHandler(parser(), [](void* data, const char* name, const char** attributes) {
      Guard(data, [&](XmlStream& self) {
        self.text_.clear();
        if (self.visitor_.open) self.visitor_.open({WithoutPrefix(name), attributes});
      });
    });
    XML_SetEndElementHandler(parser(), [](void* data, const char* name) {
      Guard(data, [&](XmlStream& self) {
        if (self.visitor_.close) self.visitor_.close(WithoutPrefix(name), self.text_);
      });
    });
    XML_SetCharacterDataHandler(parser(), [](void* data, const char* text, int length) {
      Guard(data, [&](XmlStream& self) { self.text_.append(text, length); });
    });
  }

  XML_Parser parser() const { return parser_.get(); }

  // An empty chunk ends the document. Returns whether it is well formed so far.
  bool Parse(const char* chunk, int length) {
    const XML_Status status = XML_Parse(parser(), chunk, length, length == 0 ? 1 : 0);
    if (failure_) std::rethrow_exception(failure_);
    return status == XML_STATUS_OK;
  }

 private:
  template <typename Step>
  static void Guard(void* data, const Step& step) {
    XmlStream& self = *static_cast<XmlStream*>(data);
    try {
      if (!self.failure_) step(self);
    } catch (...) {
      self.failure_ = std::current_exception();
    }
  }

  const XmlVisitor& visitor_;
  std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser_{XML_ParserCreate(nullptr),
                                                                  XML_ParserFree};
  std::string text_;
  std::exception_ptr failure_;
};

}  // namespace

std::string_view XmlElement::Attribute(std::string_view wanted) const {
  for (const char** pair = attributes; *pair != nullptr; pair += 2) {
    if (WithoutPrefix(pair[0]) == wanted) return pair[1];
  }
  return {};
}

ZippedXml::ZippedXml(std::string_view bytes, std::string name)
    : name_(std::move(name)),
      archive_(OpenInMemory(bytes), unzClose),
      allowed_(std::clamp(kMostExpansion * bytes.size(), kAlwaysAllowedBytes, kMostUnpackedBytes)) {
  if (!archive_) {
    throw Error(fmt::format(
        "{} is a workbook or zip file that is cut short after {}; copy or save it again", name_,
        Count(bytes.size(), "byte")));
  }
  void* archive = archive_.get();
  for (int status = unzGoToFirstFile(archive); status == UNZ_OK;
       status = unzGoToNextFile(archive)) {
    std::array<char, 256> part{};
    unz64_file_pos position{};
    unzGetCurrentFileInfo64(archive, nullptr, part.data(), part.size() - 1, nullptr, 0, nullptr, 0);
    unzGetFilePos64(archive, &position);
    parts_[PartKey(part.data())] = {position.pos_in_zip_directory, position.num_of_file};
  }
}

bool ZippedXml::Has(std::string_view part) const { return parts_.contains(PartKey(part)); }

void ZippedXml::Visit(std::string_view part, const XmlVisitor& visitor) {
  if (!Has(part)) Fail(part, "is absent");
  const auto [offset, number] = parts_.at(PartKey(part));
  const unz64_file_pos position{offset, number};
  void* archive = archive_.get();
  unz_file_info64 entry{};
  if (unzGoToFilePos64(archive, &position) != UNZ_OK ||
      unzGetCurrentFileInfo64(archive, &entry, nullptr, 0, nullptr, 0, nullptr, 0) != UNZ_OK ||
      unzOpenCurrentFile(archive) != UNZ_OK) {
    Fail(part, "is damaged");
  }
  // No more than the stated size is ever inflated.
  Spend(entry.uncompressed_size);
  XmlStream stream(visitor);
  std::string chunk(kXmlChunkBytes, '\0');
  for (int length = 1; length > 0;) {
    length = unzReadCurrentFile(archive, chunk.data(), kXmlChunkBytes);
    if (length < 0) Fail(part, "is damaged");
    if (!stream.Parse(chunk.data(), length)) {
      Fail(part, fmt::format("is damaged at byte {} ({})", XML_GetCurrentByteIndex(stream.parser()),
                             XML_ErrorString(XML_GetErrorCode(stream.parser()))));
    }
  }
  if (unzCloseCurrentFile(archive) != UNZ_OK) Fail(part, "fails its checksum");
}

void ZippedXml::Spend(std::uint64_t bytes) {
  if (bytes > allowed_ - spent_) {
    throw Error(ErrorCode::kTooLarge,
                fmt::format("{} unpacks to over {}, the limit for a workbook of its size; save the "
                            "table as TSV or CSV",
                            name_, Bytes(allowed_)));
  }
  spent_ += bytes;
}

void ZippedXml::Fail(std::string_view part, std::string_view problem) const {
  throw Error(
      fmt::format("{}: its part {} {}; copy or save the file again", name_, Quoted(part), problem));
}

}  // namespace silenced
