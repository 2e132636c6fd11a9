// What a watched folder holds, and how finished it looks. Nothing here writes.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace silenced {

// One table in the folder.
struct Source {
  // What to read: a file, or the matrix of a 10x run.
  std::filesystem::path path;
  // `path`, then its companions.
  std::vector<std::filesystem::path> files;
  // Changes whenever one of the files does.
  std::uint64_t stamp = 0;
};

// By path.
using Sources = std::map<std::string, Source>;

struct FolderFilter {
  // A shell pattern for file names, or with a '/' for paths within the folder. It takes the place
  // of the list of known endings.
  std::string pattern;
  std::optional<std::filesystem::path> sample_sheet;
};

// The tables in the tree at `root`. Notes once each kind of file that it passes over, and each
// folder that it cannot read.
Sources ScanFolder(const std::filesystem::path& root, const FolderFilter& filter);

// As Source::stamp, of the files as they are now.
std::uint64_t StampOf(const std::vector<std::filesystem::path>& files);

// Survives renames and edits in place, but not deletion. Zero if the file system cannot tell.
std::uint64_t IdentityOf(const std::filesystem::path& file);

// Of the bytes, whatever the files are called.
std::uint64_t DigestOf(const Source& source);

// Whether it is plain text that stops in the middle of a line.
bool EndsMidLine(const Source& source);

// The files that programs on this machine have open for writing, as far as this user may know.
class OpenWriters {
 public:
  OpenWriters();
  bool Hold(const Source& source) const;

 private:
  std::set<std::filesystem::path> files_;
};

}  // namespace silenced
