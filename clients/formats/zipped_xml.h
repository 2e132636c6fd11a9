// The XML parts of a zip archive, streamed: none is ever whole in memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

namespace silenced {

// Names of elements and attributes come without their namespace prefix.
struct XmlElement {
  std::string_view name;
  const char** attributes = nullptr;

  // Empty if it is absent.
  std::string_view Attribute(std::string_view wanted) const;
};

struct XmlVisitor {
  std::function<void(const XmlElement&)> open;
  // `text` is what stands since the last tag that opened.
  std::function<void(std::string_view name, std::string_view text)> close;
};

// Parts are found in any letter case and with either kind of slash, as Bio-Rad's files need.
class ZippedXml {
 public:
  // `bytes` must outlive the object. `name` is what messages call the file.
  ZippedXml(std::string_view bytes, std::string name);

  bool Has(std::string_view part) const;
  void Visit(std::string_view part, const XmlVisitor& visitor);

  // Counts bytes unpacked from the archive, and throws once they are out of proportion to it.
  void Spend(std::uint64_t bytes);

 private:
  [[noreturn]] void Fail(std::string_view part, std::string_view problem) const;

  std::string name_;
  std::unique_ptr<void, int (*)(void*)> archive_;
  // Each part's offset and number in the archive's directory.
  std::map<std::string, std::pair<std::uint64_t, std::uint64_t>> parts_;
  std::uint64_t allowed_;
  std::uint64_t spent_ = 0;
};

}  // namespace silenced
