// The data folder around its databases: its format, its lock and who may enter.
#pragma once

#include <filesystem>
#include <string_view>

#include "daemon/descriptor.h"
#include "daemon/store/access.h"

namespace rocksdb {
class Env;
}

namespace silenced {

// The entries of a data folder. A backup has the first two, and its own stamp.
inline constexpr std::string_view kTruthFolder = "db";
inline constexpr std::string_view kDerivedFolder = "derived";
inline constexpr std::string_view kWatermarkFile = "watermark";
inline constexpr std::string_view kFormatStamp = "format";
inline constexpr std::string_view kBackupStamp = "backup";

// Locks the folder, and for kWrite makes it private. Refuses, with not a byte changed, one that is
// in another format or in use.
Descriptor ClaimFolder(const std::filesystem::path& folder, Access access);

// A stamp names the format. It is written whole or not at all, and synced with its folder.
void WriteStamp(rocksdb::Env& env, const std::filesystem::path& file);
// False if there is none. Throws if it names another format.
bool CheckStamp(const std::filesystem::path& file);

// A private folder that is being filled. No daemon accepts it before Finish, and it is emptied
// again if that is never called.
class NewFolder {
 public:
  // Refuses a folder that holds anything, or lies within `source`.
  NewFolder(std::filesystem::path folder, const std::filesystem::path& source);
  ~NewFolder();

  // Where to put the contents.
  std::filesystem::path draft() const;
  void Finish();

 private:
  std::filesystem::path folder_;
};

}  // namespace silenced
