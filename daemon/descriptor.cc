#include "daemon/descriptor.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <utility>

#include "core/data/error.h"

namespace silenced {

Descriptor::Descriptor(int descriptor, std::string_view what) : descriptor_(descriptor) {
  if (descriptor < 0) throw Error(fmt::format("cannot open {}: {}", what, std::strerror(errno)));
}

Descriptor::Descriptor(Descriptor&& other) noexcept
    : descriptor_(std::exchange(other.descriptor_, -1)) {}

Descriptor::~Descriptor() {
  if (descriptor_ >= 0) close(descriptor_);
}

Descriptor LockFile(const std::filesystem::path& file, const std::string& refusal) {
  // If this fails, opening the file says why.
  std::error_code ignored;
  std::filesystem::create_directories(file.parent_path(), ignored);
  Descriptor lock(open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, S_IRUSR | S_IWUSR),
                  file.native());
  if (flock(lock.get(), LOCK_EX | LOCK_NB) != 0) throw Error(ErrorCode::kConflict, refusal);
  return lock;
}

}  // namespace silenced
