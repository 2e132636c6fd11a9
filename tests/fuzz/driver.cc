// Hands inputs to a target: libFuzzer's, or without it every file in the folders that are named.
#include <cstdint>
#include <sstream>

#include "tests/fuzz/support.h"

#ifdef SILENCED_FUZZ

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  silenced::fuzz::Try({reinterpret_cast<const char*>(data), size});
  return 0;
}

#else

int main(int argc, char** argv) try {
  std::size_t inputs = 0;
  for (int i = 1; i < argc; ++i) {
    for (const auto& entry : std::filesystem::directory_iterator(argv[i])) {
      std::fprintf(stderr, "%s\n", entry.path().c_str());
      std::ostringstream bytes;
      bytes << std::ifstream(entry.path(), std::ios::binary).rdbuf();
      silenced::fuzz::Try(bytes.str());
      ++inputs;
    }
  }
  return inputs > 0 ? 0 : 1;
} catch (const std::exception& error) {
  silenced::fuzz::Require(false, error.what());
}

#endif
