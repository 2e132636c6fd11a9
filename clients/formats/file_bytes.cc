#include "clients/formats/file_bytes.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <isa-l/igzip_lib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <cstring>
#include <memory>
#include <new>
#include <optional>
#include <utility>
#include <vector>

#include "core/data/error.h"
#include "core/data/parallel.h"
#include "core/data/text.h"

namespace silenced {
namespace {

constexpr std::size_t kChunkBytes = std::size_t{1} << 20;
constexpr std::size_t kStretchBytes = std::size_t{2} << 20;
constexpr std::size_t kSlackBytes = 32;
constexpr std::string_view kGzipMagic = "\x1f\x8b";

void CheckFitsMemory(std::size_t bytes, const std::string& name) {
  static const auto limit =
      static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) / 2 * sysconf(_SC_PAGESIZE));
  if (bytes <= limit) return;
  throw Error(ErrorCode::kTooLarge,
              fmt::format("{} holds over {} of text, half of this machine's memory; split it", name,
                          Bytes(limit)));
}

// Throws unless `chunk` is text, in a file that begins with `start`.
void CheckIsText(std::string_view start, std::string_view chunk, const std::string& name) {
  if (start.starts_with("\xff\xfe") || start.starts_with("\xfe\xff")) {
    throw Error(fmt::format("{} is UTF-16 text; save it as UTF-8 (in Excel, \"CSV UTF-8\")", name));
  }
  if (start.starts_with("\xd0\xcf\x11\xe0")) {
    throw Error(fmt::format(
        "{} is an old Excel file (xls) or has a password; save it as xlsx or CSV, without one",
        name));
  }
  if (!IsZip(start) && chunk.find('\0') != std::string_view::npos) {
    throw Error(fmt::format(
        "{} is a binary file or not UTF-8 text; save it as TSV or CSV in UTF-8, plain or gzipped",
        name));
  }
}

// Keeps `count` newly written bytes, if they are text.
void Accept(GrowingBytes& text, std::size_t count, const std::string& name) {
  text.Commit(count);
  const std::string_view all = text.view();
  CheckIsText(all, all.substr(all.size() - count), name);
  CheckFitsMemory(all.size(), name);
}

[[noreturn]] void RefuseShrunk(const std::string& name) {
  throw Error(fmt::format("{} shrank while it was read; try again once it is complete", name));
}

// Reads what follows the first chunk on all threads, as clearing new pages is slow.
void ReadRest(const ByteStream& stream, std::size_t size, const std::string& name,
              GrowingBytes& text) {
  char* const data = text.Reserve(size - kChunkBytes).data() - kChunkBytes;
  ParallelFor(size / kStretchBytes + 1, size / 16, [&](std::size_t stretch) {
    const std::size_t start = std::max(stretch * kStretchBytes, kChunkBytes);
    const std::size_t length = std::min((stretch + 1) * kStretchBytes, size) - start;
    // One call instead of a fault for each page.
    madvise(data + start, length, MADV_POPULATE_WRITE);
    if (stream.ReadStored({data + start, length}, start) < length) RefuseShrunk(name);
    CheckIsText(text.view(), {data + start, length}, name);
  });
  text.Commit(size - kChunkBytes);
}

}  // namespace

class ByteStream::Source {
 public:
  explicit Source(const std::filesystem::path& path)
      : name_(DisplayName(path)),
        descriptor_(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
    if (descriptor_ < 0) FailWithErrno();
  }
  Source(const Source&) = delete;
  ~Source() { close(descriptor_); }

  const std::string& name() const { return name_; }

  // Zero for a pipe.
  std::size_t Size() const {
    struct stat status {};
    return fstat(descriptor_, &status) == 0 ? static_cast<std::size_t>(status.st_size) : 0;
  }

  // Fills `space`, unless the input ends first. A file can be read from any `offset`.
  std::size_t Read(std::span<char> space, std::optional<std::size_t> offset = {}) const {
    std::size_t filled = 0;
    while (filled < space.size()) {
      const std::span<char> rest = space.subspan(filled);
      const ssize_t count = offset ? pread(descriptor_, rest.data(), rest.size(),
                                           static_cast<off_t>(*offset + filled))
                                   : read(descriptor_, rest.data(), rest.size());
      if (count == 0) break;
      if (count > 0) {
        filled += static_cast<std::size_t>(count);
      } else if (errno != EINTR) {
        FailWithErrno();
      }
    }
    return filled;
  }

 private:
  [[noreturn]] void FailWithErrno() const {
    if (errno == EISDIR) throw Error(fmt::format("{} is a folder; name the files in it", name_));
    throw Error(fmt::format("cannot read {}: {}; check the path and its permissions", name_,
                            std::strerror(errno)));
  }

  std::string name_;
  int descriptor_;
};

// Inflates each member of a gzip stream whose magic number has been read.
class ByteStream::Inflater {
 public:
  explicit Inflater(const Source& source) : source_(source), input_(kChunkBytes / 4) {
    isal_inflate_init(&state_);
    state_.crc_flag = ISAL_GZIP;
    Feed(kGzipMagic.copy(input_.data(), kGzipMagic.size()));
  }

  std::size_t Read(std::span<char> space) {
    std::size_t filled = 0;
    while (filled < space.size() && !ended_) {
      filled += Step(space.subspan(filled, std::min(space.size() - filled, kChunkBytes)));
    }
    return filled;
  }

 private:
  void Feed(std::size_t kept) {
    state_.next_in = reinterpret_cast<std::uint8_t*>(input_.data());
    state_.avail_in = kept + source_.Read(std::span(input_).subspan(kept));
  }

  std::size_t Step(std::span<char> space) {
    const bool starved = state_.avail_in == 0;
    state_.next_out = reinterpret_cast<std::uint8_t*>(space.data());
    state_.avail_out = space.size();
    const int status = isal_inflate(&state_);
    const std::size_t produced = space.size() - state_.avail_out;
    const bool finished = state_.block_state == ISAL_BLOCK_FINISH;
    if (status < 0 || (starved && produced == 0 && !finished)) {
      throw Error(fmt::format("{} is a gzip file that is {}; copy or compress it again",
                              source_.name(), status < 0 ? "damaged" : "cut short"));
    }
    // Topped up early, so that a member's header is never split between two calls.
    if (state_.avail_in < input_.size() / 4) {
      std::memmove(input_.data(), state_.next_in, state_.avail_in);
      Feed(state_.avail_in);
    }
    if (finished) {
      ended_ = state_.avail_in == 0;
      isal_inflate_reset(&state_);
      state_.crc_flag = ISAL_GZIP;
    }
    return produced;
  }

  const Source& source_;
  std::vector<char> input_;
  inflate_state state_;
  bool ended_ = false;
};

ByteStream::ByteStream(const std::filesystem::path& path)
    : source_(std::make_unique<Source>(path)), ahead_(kGzipMagic.size(), '\0') {
  ahead_.resize(source_->Read(ahead_));
  if (ahead_ == kGzipMagic) inflater_ = std::make_unique<Inflater>(*source_);
}

ByteStream::~ByteStream() = default;

std::size_t ByteStream::StoredSize() const { return source_->Size(); }

std::size_t ByteStream::Read(std::span<char> space) {
  if (inflater_) return inflater_->Read(space);
  const std::size_t count = ahead_.copy(space.data(), space.size());
  ahead_.erase(0, count);
  return count + source_->Read(space.subspan(count));
}

std::size_t ByteStream::ReadStored(std::span<char> space, std::size_t offset) const {
  return source_->Read(space, offset);
}

std::string DisplayName(const std::filesystem::path& path) {
  return path == "-" ? "standard input" : path.string();
}

GrowingBytes::GrowingBytes(GrowingBytes&& other) noexcept
    : data_(std::exchange(other.data_, nullptr)), size_(other.size_), capacity_(other.capacity_) {}

GrowingBytes& GrowingBytes::operator=(GrowingBytes&& other) noexcept {
  std::swap(data_, other.data_);
  std::swap(size_, other.size_);
  std::swap(capacity_, other.capacity_);
  return *this;
}

GrowingBytes::~GrowingBytes() {
  if (data_ != nullptr) munmap(data_, capacity_);
}

std::span<char> GrowingBytes::Reserve(std::size_t bytes) {
  if (size_ + bytes + kSlackBytes > capacity_) {
    const std::size_t capacity = (2 * (size_ + bytes) / kStretchBytes + 2) * kStretchBytes;
    void* data = data_ == nullptr ? mmap(nullptr, capacity, PROT_READ | PROT_WRITE,
                                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0)
                                  : mremap(data_, capacity_, capacity, MREMAP_MAYMOVE);
    if (data == MAP_FAILED) throw std::bad_alloc();
    data_ = static_cast<char*>(data);
    capacity_ = capacity;
  }
  return {data_ + size_, bytes};
}

GrowingBytes ReadText(const std::filesystem::path& path) {
  ByteStream stream(path);
  const std::string name = DisplayName(path);
  const std::size_t size = stream.gzipped() ? 0 : stream.StoredSize();
  CheckFitsMemory(size, name);
  GrowingBytes text;
  text.Reserve(size + kChunkBytes);
  const auto read_chunk = [&] {
    const std::span<char> space = text.Reserve(kChunkBytes);
    // A text that has filled a chunk will probably fill the next.
    if (text.view().size() >= kChunkBytes) madvise(space.data(), space.size(), MADV_POPULATE_WRITE);
    return stream.Read(space);
  };
  while (const std::size_t count = read_chunk()) {
    Accept(text, count, name);
    if (path != "-" && text.view().size() == kChunkBytes && size > kChunkBytes) {
      ReadRest(stream, size, name, text);
      break;
    }
  }
  if (text.view().size() < size && path != "-") RefuseShrunk(name);
  return text;
}

}  // namespace silenced
