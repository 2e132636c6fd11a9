#include "daemon/store/folder.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <rocksdb/env.h>
#include <sys/file.h>

#include <algorithm>
#include <fstream>
#include <string>
#include <utility>
#include <vector>

#include "core/data/error.h"
#include "daemon/store/status.h"

namespace silenced {
namespace {

namespace fs = std::filesystem;

constexpr int kFormatVersion = 1;
constexpr std::string_view kDraftFolder = "unfinished";

void SyncFolder(rocksdb::Env& env, const fs::path& folder) {
  std::unique_ptr<rocksdb::Directory> handle;
  // A parent that may be entered but not read cannot be synced.
  if (env.NewDirectory(folder, &handle).ok()) CheckStatus(handle->Fsync(), "sync");
}

void MakePrivate(const fs::path& folder) {
  std::error_code failure;
  fs::create_directories(folder, failure);
  if (failure) throw Error(fmt::format("cannot make {}: {}", folder.string(), failure.message()));
  const fs::perms now = fs::status(folder).permissions();
  if ((now & fs::perms::sticky_bit) != fs::perms::none) {
    throw Error(
        fmt::format("{} is shared between users; name a folder inside it", folder.string()));
  }
  if ((now & (fs::perms::group_all | fs::perms::others_all)) == fs::perms::none) return;
  fs::permissions(folder, fs::perms::owner_all, failure);
  if (failure) {
    throw Error(fmt::format("cannot make {} private: {}; name a folder that this user owns",
                            folder.string(), failure.message()));
  }
}

}  // namespace

Descriptor ClaimFolder(const fs::path& folder, Access access) {
  const std::string name = folder.string();
  const bool stamped = CheckStamp(folder / kFormatStamp);
  if (fs::is_regular_file(folder / kBackupStamp) && !stamped) {
    throw Error(fmt::format("{} is a backup; `silenced restore` makes a data folder of it", name));
  }
  if (fs::exists(folder / kDraftFolder)) {
    throw Error(fmt::format(
        "{} is an unfinished backup, restore or salvage; remove it and begin again", name));
  }
  const std::string in_use = fmt::format(
      "another daemon is using the data folder {}; stop it, or choose another folder with --data",
      name);
  if (access == Access::kWrite) {
    MakePrivate(folder);
    return LockFile(folder / "lock", in_use);
  }
  if (!stamped && !fs::exists(folder / kTruthFolder)) {
    throw Error(fmt::format("{} is not a data folder; name one with --data", name));
  }
  // A failing disk is often mounted read-only.
  const fs::path file = fs::exists(folder / "lock") ? folder / "lock" : folder;
  Descriptor lock(open(file.c_str(), O_RDONLY | O_CLOEXEC), file.native());
  if (flock(lock.get(), LOCK_SH | LOCK_NB) != 0) throw Error(ErrorCode::kConflict, in_use);
  return lock;
}

void WriteStamp(rocksdb::Env& env, const fs::path& file) {
  const std::string draft = file.string() + ".new";
  const std::string text = fmt::format("silenced {}\n", kFormatVersion);
  CheckStatus(rocksdb::WriteStringToFile(&env, text, draft, true), "write to");
  CheckStatus(env.RenameFile(draft, file), "write to");
  SyncFolder(env, file.parent_path());
  SyncFolder(env, file.parent_path() / "..");
}

bool CheckStamp(const fs::path& file) {
  if (!fs::is_regular_file(file)) return false;
  std::ifstream text(file);
  std::string program;
  int version = 0;
  if (!(text >> program >> version) || program != "silenced") {
    throw Error(fmt::format("{} is unreadable, damaged or not from silenced", file.string()));
  }
  if (version != kFormatVersion) {
    throw Error(
        fmt::format("{} is in format {}, but this version reads format {}; upgrade silenced",
                    file.parent_path().string(), version, kFormatVersion));
  }
  return true;
}

NewFolder::NewFolder(fs::path folder, const fs::path& source) : folder_(std::move(folder)) {
  const fs::path outer = fs::canonical(source);
  if (std::ranges::mismatch(outer, fs::weakly_canonical(fs::absolute(folder_))).in1 ==
      outer.end()) {
    throw Error(fmt::format("{} lies within {}; name a folder outside it", folder_.string(),
                            source.string()));
  }
  if (fs::exists(folder_) && !(fs::is_directory(folder_) && fs::is_empty(folder_))) {
    throw Error(ErrorCode::kConflict,
                fmt::format("{} is a file or is not empty; name a new folder", folder_.string()));
  }
  MakePrivate(folder_);
  fs::create_directory(draft());
}

NewFolder::~NewFolder() {
  std::error_code ignored;
  fs::remove_all(draft(), ignored);
}

fs::path NewFolder::draft() const { return folder_ / kDraftFolder; }

void NewFolder::Finish() {
  for (const fs::path& entry : std::vector<fs::path>(fs::directory_iterator(draft()), {})) {
    fs::rename(entry, folder_ / entry.filename());
  }
  fs::remove(draft());
  SyncFolder(*rocksdb::Env::Default(), folder_);
  SyncFolder(*rocksdb::Env::Default(), folder_ / "..");
}

}  // namespace silenced
