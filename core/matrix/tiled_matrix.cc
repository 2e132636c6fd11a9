#include "core/matrix/tiled_matrix.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <new>

#include "core/data/parallel.h"

namespace silenced {
namespace {

constexpr std::size_t kHugePage = std::size_t{2} << 20;
constexpr std::align_val_t kCacheLine{64};

// The kernel aligns only such mappings to huge pages.
std::size_t WholePages(std::size_t bytes) {
  return (bytes + kHugePage - 1) / kHugePage * kHugePage;
}

}  // namespace

Buffer::Buffer(std::size_t size) : size_(size), data_(nullptr, {size * sizeof(double)}) {
  const std::size_t bytes = size * sizeof(double);
  if (bytes >= kHugePage) {
    // Fresh pages are zero, and each thread faults in its own part on first use.
    void* pages = mmap(nullptr, WholePages(bytes), PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED) throw std::bad_alloc();
    madvise(pages, WholePages(bytes), MADV_HUGEPAGE);
    data_.reset(static_cast<double*>(pages));
  } else if (bytes > 0) {
    data_.reset(static_cast<double*>(operator new(bytes, kCacheLine)));
    std::fill_n(data(), size, 0);
  }
}

void Buffer::Release::operator()(double* data) const {
  if (bytes >= kHugePage) {
    munmap(data, WholePages(bytes));
  } else {
    operator delete(data, kCacheLine);
  }
}

void TiledMatrix::Assign(const TiledMatrix& other) {
  ParallelFor(shape_.panels, shape_.cells(), [&](std::size_t panel) {
    const std::size_t count = shape_.Height(panel) * kTileCells;
    if (other.empty()) {
      std::fill_n(Tile(0, panel), count, 0);
    } else {
      std::copy_n(other.Tile(0, panel), count, Tile(0, panel));
    }
  });
}

}  // namespace silenced
