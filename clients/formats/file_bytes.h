#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace silenced {

// Whether the bytes start as a zip archive, such as a workbook, does.
inline bool IsZip(std::string_view bytes) { return bytes.starts_with("PK\3\4"); }

// What messages call a file: its path, or "standard input" for "-".
std::string DisplayName(const std::filesystem::path& path);

// A file, a pipe or "-" from start to end, decompressed if gzipped.
class ByteStream {
 public:
  explicit ByteStream(const std::filesystem::path& path);
  ~ByteStream();

  bool gzipped() const { return inflater_ != nullptr; }

  // The size on disk; zero for a pipe.
  std::size_t StoredSize() const;

  // Fills `space`, unless the input ends first.
  std::size_t Read(std::span<char> space);
  // The same for the bytes on disk at `offset`, from any thread. Not for a pipe.
  std::size_t ReadStored(std::span<char> space, std::size_t offset) const;

 private:
  class Source;
  class Inflater;

  std::unique_ptr<Source> source_;
  std::unique_ptr<Inflater> inflater_;
  // What was read to recognise gzip and is not yet handed out.
  std::string ahead_;
};

// Bytes that grow without being copied. The 32 bytes after the last can be read. Not on huge pages,
// which a virtual machine hands back to its host: they made a first read twice as slow.
class GrowingBytes {
 public:
  GrowingBytes() = default;
  GrowingBytes(GrowingBytes&& other) noexcept;
  GrowingBytes& operator=(GrowingBytes&& other) noexcept;
  ~GrowingBytes();

  std::string_view view() const { return {data_, size_}; }

  // Space for `bytes` more, of which Commit keeps the first few.
  std::span<char> Reserve(std::size_t bytes);
  void Commit(std::size_t bytes) { size_ += bytes; }

 private:
  char* data_ = nullptr;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

// The whole of a text file, a pipe or "-", decompressed if gzipped. It is a copy, not a mapping,
// so another program may change the file meanwhile. Refuses binary data as soon as it meets them,
// unless they are a zip archive.
GrowingBytes ReadText(const std::filesystem::path& path);

}  // namespace silenced
