// What the fuzz targets share. A target passes if it returns: a refusal is a right answer to bad
// input, but a crash, a hang, runaway memory or an exception other than Error is not.
#pragma once

#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>

namespace silenced::fuzz {

// Each target defines it.
void Try(std::string_view input);

inline void Require(bool holds, std::string_view promise) {
  if (holds) return;
  std::fprintf(stderr, "broken: %s\n", std::string(promise).c_str());
  std::abort();
}

// A private folder that goes when the program ends.
inline const std::filesystem::path& Scratch() {
  struct Folder {
    Folder() {
      std::string name = std::filesystem::temp_directory_path() / "silenced-fuzz-XXXXXX";
      Require(mkdtemp(name.data()) != nullptr, "a scratch folder can be made");
      path = name;
    }
    ~Folder() {
      std::error_code ignored;
      std::filesystem::remove_all(path, ignored);
    }
    std::filesystem::path path;
  };
  static const Folder folder;
  return folder.path;
}

inline std::filesystem::path ScratchFile(std::string_view name, std::string_view bytes) {
  std::filesystem::path path = Scratch() / name;
  std::ofstream(path, std::ios::binary) << bytes;
  return path;
}

// Removes and returns what stands before the first `separator`, or everything.
inline std::string_view TakeUntil(std::string_view& text, char separator) {
  const std::string_view part = text.substr(0, text.find(separator));
  text.remove_prefix(part.size() + (part.size() < text.size() ? 1 : 0));
  return part;
}

// Removes and returns the first byte, with which an input makes a choice.
inline unsigned TakeChoice(std::string_view& input) {
  if (input.empty()) return 0;
  const auto choice = static_cast<unsigned char>(input.front());
  input.remove_prefix(1);
  return choice;
}

}  // namespace silenced::fuzz
