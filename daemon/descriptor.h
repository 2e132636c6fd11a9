#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace silenced {

// Owns a file descriptor.
class Descriptor {
 public:
  // Throws, naming `what` and errno's meaning, if `descriptor` is a system call's -1.
  Descriptor(int descriptor, std::string_view what);
  Descriptor(Descriptor&& other) noexcept;
  Descriptor& operator=(Descriptor&&) = delete;
  ~Descriptor();

  int get() const { return descriptor_; }

 private:
  int descriptor_;
};

// Locks `file`, made with its folders if need be, until the descriptor closes or the process dies.
// Throws `refusal` if another holds it.
Descriptor LockFile(const std::filesystem::path& file, const std::string& refusal);

}  // namespace silenced
