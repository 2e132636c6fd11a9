// Reading HDF5 files that cannot be trusted: nothing outside the file is opened, no plugin is
// loaded, and a dataset must store all that it declares.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace silenced {

inline constexpr std::string_view kHdf5Signature = "\x89HDF\r\n\x1a\n";

// A group, a dataset, or one field of a dataset of records. It keeps its file open. Methods throw
// Error, naming the file and the node.
class Hdf5Node {
 public:
  // The root group.
  static Hdf5Node OpenFile(const std::filesystem::path& path);

  [[noreturn]] void Fail(std::string_view problem) const;
  // For what no intact file holds.
  [[noreturn]] void FailDamaged(std::string_view problem) const;

  bool IsGroup() const;
  // A group's members, or the fields of a dataset of records.
  std::vector<std::string> Children() const;
  bool Has(const std::string& child) const;
  Hdf5Node Child(const std::string& child) const;

  std::optional<std::string> TextAttribute(const char* name) const;
  // Empty if there is no such attribute.
  std::vector<std::int64_t> IntegerAttribute(const char* name) const;

  // A dataset's extents; none for a group.
  const std::vector<std::size_t>& shape() const { return shape_; }
  // Throws unless it is a list.
  std::size_t Length() const;
  // Throws unless it is a list of that length.
  void ExpectLength(std::size_t length, std::string_view noun) const;
  bool HoldsText() const;

  // Each fills `out` with whole rows, from row `first` on.
  void Read(std::size_t first, std::span<double> out) const;
  void Read(std::size_t first, std::span<std::int64_t> out) const;

  // These two read a list of strings, or of integers as text.
  void VisitTexts(const std::function<void(std::string_view)>& visit) const;
  std::vector<std::string> Texts() const;

 private:
  class Handle;

  Hdf5Node() = default;

  std::int64_t id() const;
  // Throws the library's own complaint if `result` is negative.
  std::int64_t Check(std::int64_t result) const;
  Handle Own(std::int64_t id) const;
  Handle Type() const;
  // Checks the dataset's storage, and returns the bytes of chunks that one row crosses.
  std::size_t VetDataset();
  void ReadRows(std::size_t first, std::size_t values, std::int64_t type, void* out) const;

  std::string file_;
  std::string path_;
  std::string field_;
  std::shared_ptr<const Handle> handle_;
  std::vector<std::size_t> shape_;
};

}  // namespace silenced
