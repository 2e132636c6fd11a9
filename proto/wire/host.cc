#include "proto/wire/host.h"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <string>

namespace silenced {
namespace {

// Lowers `bytes` to the limit in `file` of the cgroup or of any above it. "max" is no number.
void LowerToCgroup(const std::filesystem::path& root, std::filesystem::path group, const char* file,
                   std::size_t& bytes) {
  for (group = group.relative_path();; group = group.parent_path()) {
    if (std::size_t limit = 0; std::ifstream(root / group / file) >> limit) {
      bytes = std::min(bytes, limit);
    }
    if (group.empty()) return;
  }
}

}  // namespace

std::size_t ResidentBytes() {
  std::size_t mapped = 0;
  std::size_t pages = 0;
  std::ifstream("/proc/self/statm") >> mapped >> pages;
  return pages * sysconf(_SC_PAGESIZE);
}

std::size_t DefaultMemoryBudget() {
  auto bytes = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const std::string group = line.substr(line.find(':', line.find(':') + 1) + 1);
    if (line.starts_with("0::")) {
      LowerToCgroup("/sys/fs/cgroup", group, "memory.max", bytes);
    } else if (line.find(":memory:") != std::string::npos) {
      LowerToCgroup("/sys/fs/cgroup/memory", group, "memory.limit_in_bytes", bytes);
    }
  }
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    if (rlimit limit{}; getrlimit(resource, &limit) == 0) {
      bytes = std::min<std::size_t>(bytes, limit.rlim_cur);
    }
  }
  return bytes / 4 * 3;
}

}  // namespace silenced
