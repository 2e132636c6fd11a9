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
#include <utility>
#include <vector>

#include "core/data/error.h"
#include "core/data/parallel.h"
#include "core/data/text.h"

namespace silenced {
namespace {

constexpr std::size_t kChunkBytes = std::size_t{1} << 20;
constexpr std::size_t kHugePageBytes = std::size_t{2} << 20;
constexpr std::size_t kSlackBytes = 32;
constexpr std::string_view kGzipMagic = "\x1f\x8b";

class Source {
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

  // Fills `space`, unless the input ends first.
  std::size_t Read(std::span<char> space) const {
    std::size_t filled = 0;
    while (filled < space.size()) {
      const ssize_t count = read(descriptor_, space.data() + filled, space.size() - filled);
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

void CheckFitsMemory(std::size_t bytes, const std::string& name) {
  static const auto limit =
      static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) / 2 * sysconf(_SC_PAGESIZE));
  if (bytes <= limit) return;
  throw Error(ErrorCode::kTooLarge,
              fmt::format("{} holds over {} of text, half of this machine's memory; split it", name,
                          Bytes(limit)));
}

// Keeps `count` newly written bytes, if they are text.
void Accept(GrowingBytes& text, std::size_t count, const std::string& name) {
  text.Commit(count);
  const std::string_view all = text.view();
  if (all.starts_with("\xff\xfe") || all.starts_with("\xfe\xff")) {
    throw Error(fmt::format("{} is UTF-16 text; save it as UTF-8 (in Excel, \"CSV UTF-8\")", name));
  }
  if (all.starts_with("\xd0\xcf\x11\xe0")) {
    throw Error(fmt::format(
        "{} is an old Excel file (xls) or has a password; save it as xlsx or CSV, without one",
        name));
  }
  if (!IsZip(all) && all.find('\0', all.size() - count) != std::string_view::npos) {
    throw Error(fmt::format(
        "{} is a binary file or not UTF-8 text; save it as TSV or CSV in UTF-8, plain or gzipped",
        name));
  }
  CheckFitsMemory(all.size(), name);
}

// The kernel takes longer to clear new pages than to fill them, so all threads share that work.
void TouchPages(std::span<char> space) {
  ParallelFor(space.size() / kHugePageBytes, space.size() / 16,
              [&](std::size_t page) { space[page * kHugePageBytes] = 0; });
}

// Inflates each member of a gzip stream whose magic number has been read.
void Inflate(const Source& source, GrowingBytes& text) {
  std::vector<char> input(kChunkBytes / 4);
  const auto state = std::make_unique<inflate_state>();
  isal_inflate_init(state.get());
  state->crc_flag = ISAL_GZIP;
  const auto feed = [&](std::size_t kept) {
    state->next_in = reinterpret_cast<std::uint8_t*>(input.data());
    state->avail_in = kept + source.Read(std::span(input).subspan(kept));
  };
  feed(kGzipMagic.copy(input.data(), kGzipMagic.size()));
  while (true) {
    const bool starved = state->avail_in == 0;
    state->next_out = reinterpret_cast<std::uint8_t*>(text.Reserve(kChunkBytes).data());
    state->avail_out = kChunkBytes;
    const int status = isal_inflate(state.get());
    const std::size_t produced = kChunkBytes - state->avail_out;
    const bool finished = state->block_state == ISAL_BLOCK_FINISH;
    if (status < 0 || (starved && produced == 0 && !finished)) {
      throw Error(fmt::format("{} is a gzip file that is {}; copy or compress it again",
                              source.name(), status < 0 ? "damaged" : "cut short"));
    }
    Accept(text, produced, source.name());
    // Topped up early, so that a member's header is never split between two calls.
    if (state->avail_in < input.size() / 4) {
      std::memmove(input.data(), state->next_in, state->avail_in);
      feed(state->avail_in);
    }
    if (!finished) continue;
    if (state->avail_in == 0) return;
    isal_inflate_reset(state.get());
    state->crc_flag = ISAL_GZIP;
  }
}

}  // namespace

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
    const std::size_t capacity = (2 * (size_ + bytes) / kHugePageBytes + 2) * kHugePageBytes;
    void* data = data_ == nullptr ? mmap(nullptr, capacity, PROT_READ | PROT_WRITE,
                                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0)
                                  : mremap(data_, capacity_, capacity, MREMAP_MAYMOVE);
    if (data == MAP_FAILED) throw std::bad_alloc();
    madvise(data, capacity, MADV_HUGEPAGE);
    data_ = static_cast<char*>(data);
    capacity_ = capacity;
  }
  return {data_ + size_, bytes};
}

GrowingBytes ReadText(const std::filesystem::path& path) {
  const Source source(path);
  GrowingBytes text;
  const std::size_t size = source.Size();
  CheckFitsMemory(size, source.name());
  const std::span<char> start = text.Reserve(size + kChunkBytes).first(kGzipMagic.size());
  std::size_t count = source.Read(start);
  if (std::string_view(start.data(), count) == kGzipMagic) {
    Inflate(source, text);
    return text;
  }
  for (; count > 0; count = source.Read(text.Reserve(kChunkBytes))) {
    Accept(text, count, source.name());
    const bool first_chunk = text.view().size() == kGzipMagic.size() + kChunkBytes;
    if (first_chunk && size > 2 * kChunkBytes) TouchPages(text.Reserve(size - text.view().size()));
  }
  if (text.view().size() < size && path != "-") {
    throw Error(
        fmt::format("{} shrank while it was read; try again once it is complete", source.name()));
  }
  return text;
}

}  // namespace silenced
