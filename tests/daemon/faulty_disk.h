// A disk for RocksDB that fails, fills up and loses power on demand.
#pragma once

#include <rocksdb/env.h>
#include <rocksdb/file_system.h>

#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <random>
#include <string>

namespace silenced {

enum class Fault {
  // One step fails.
  kError,
  // From one step on, nothing can grow until Repair.
  kFull,
  // From one step on, nothing changes. Reboot then forgets unsynced bytes.
  kPowerLoss,
  // The same, but Reboot keeps a random part of them.
  kTornWrite,
};

// Real files, whose syncs are only noted. A step is any call that changes or syncs something.
class FaultyDisk : public rocksdb::FileSystemWrapper {
  using IOStatus = rocksdb::IOStatus;
  using Options = const rocksdb::IOOptions&;
  using Debug = rocksdb::IODebugContext*;

 public:
  explicit FaultyDisk(unsigned seed)
      : FileSystemWrapper(rocksdb::FileSystem::Default()), random_(seed) {}

  // The fault strikes after so many more steps.
  void Arm(Fault fault, std::int64_t after) {
    const std::lock_guard lock(mutex_);
    fault_ = fault;
    strike_ = steps_ + after;
  }
  bool struck() const {
    const std::lock_guard lock(mutex_);
    return Struck();
  }
  std::int64_t steps() const {
    const std::lock_guard lock(mutex_);
    return steps_;
  }
  std::int64_t syncs() const {
    const std::lock_guard lock(mutex_);
    return syncs_;
  }
  void Repair() {
    const std::lock_guard lock(mutex_);
    strike_ = -1;
  }

  // With no file open.
  void Reboot() {
    for (const auto& [path, file] : files_) {
      if (!std::filesystem::exists(path)) continue;
      const bool torn = fault_ == Fault::kTornWrite;
      if (!file->listed && (!torn || random_() % 2 == 0)) {
        std::filesystem::remove(path);
        continue;
      }
      const std::uint64_t unsynced = std::filesystem::file_size(path) - file->synced;
      std::filesystem::resize_file(path, file->synced + (torn ? random_() % (unsynced + 1) : 0));
    }
    files_.clear();
    Repair();
  }

  const char* Name() const override { return "FaultyDisk"; }

  IOStatus NewWritableFile(const std::string& path, const rocksdb::FileOptions& options,
                           std::unique_ptr<rocksdb::FSWritableFile>* file, Debug debug) override {
    const std::lock_guard lock(mutex_);
    IOStatus status = Step(true);
    if (status.ok()) status = target()->NewWritableFile(path, options, file, debug);
    if (!status.ok()) return status;
    *file =
        std::make_unique<File>(std::move(*file), *this, files_[path] = std::make_shared<State>());
    return status;
  }
  IOStatus NewRandomRWFile(const std::string& path, const rocksdb::FileOptions& options,
                           std::unique_ptr<rocksdb::FSRandomRWFile>* file, Debug debug) override {
    const std::lock_guard lock(mutex_);
    IOStatus status = Step(false);
    if (status.ok()) status = target()->NewRandomRWFile(path, options, file, debug);
    if (status.ok()) *file = std::make_unique<Overwritten>(std::move(*file), *this);
    return status;
  }
  IOStatus NewDirectory(const std::string& path, Options, std::unique_ptr<rocksdb::FSDirectory>* to,
                        Debug) override {
    *to = std::make_unique<Folder>(*this, path);
    return IOStatus::OK();
  }
  // As on a journalled file system, a rename comes after the entries that were made before it.
  IOStatus RenameFile(const std::string& from, const std::string& to, Options options,
                      Debug debug) override {
    const std::lock_guard lock(mutex_);
    if (IOStatus status = Step(false); !status.ok()) return status;
    List(std::filesystem::path(to).parent_path());
    files_.erase(to);
    if (auto node = files_.extract(from)) files_[to] = node.mapped();
    return target()->RenameFile(from, to, options, debug);
  }
  IOStatus DeleteFile(const std::string& path, Options options, Debug debug) override {
    const std::lock_guard lock(mutex_);
    if (IOStatus status = Step(false); !status.ok()) return status;
    files_.erase(path);
    return target()->DeleteFile(path, options, debug);
  }
  IOStatus GetFreeSpace(const std::string& path, Options options, std::uint64_t* bytes,
                        Debug debug) override {
    const std::lock_guard lock(mutex_);
    IOStatus status = target()->GetFreeSpace(path, options, bytes, debug);
    if (Struck() && fault_ == Fault::kFull) *bytes = 0;
    return status;
  }

 private:
  struct State {
    std::uint64_t size = 0;
    std::uint64_t synced = 0;
    // Whether its folder has been synced since it was made.
    bool listed = false;
  };

  class File : public rocksdb::FSWritableFileOwnerWrapper {
   public:
    File(std::unique_ptr<FSWritableFile> file, FaultyDisk& disk, std::shared_ptr<State> state)
        : FSWritableFileOwnerWrapper(std::move(file)), disk_(disk), state_(std::move(state)) {}

    // A failed write leaves none, some or all of its bytes, and nothing follows it.
    IOStatus Append(const rocksdb::Slice& bytes, Options options, Debug debug) override {
      const std::lock_guard lock(disk_.mutex_);
      const bool struck_before = disk_.Struck();
      IOStatus status = disk_.Step(true);
      std::size_t count = bytes.size();
      if (!status.ok()) count = struck_before ? 0 : count * (disk_.random_() % 3) / 2;
      state_->size += count;
      const IOStatus real = target()->Append({bytes.data(), count}, options, debug);
      return status.ok() ? real : status;
    }
    IOStatus Append(const rocksdb::Slice& bytes, Options options,
                    const rocksdb::DataVerificationInfo&, Debug debug) override {
      return Append(bytes, options, debug);
    }
    IOStatus Sync(Options, Debug) override {
      const std::lock_guard lock(disk_.mutex_);
      ++disk_.syncs_;
      IOStatus status = disk_.Step(true);
      if (status.ok()) state_->synced = state_->size;
      return status;
    }
    IOStatus Fsync(Options options, Debug debug) override { return Sync(options, debug); }
    void PrepareWrite(std::size_t, std::size_t, Options, Debug) override {}

   private:
    FaultyDisk& disk_;
    std::shared_ptr<State> state_;
  };

  class Overwritten : public rocksdb::FSRandomRWFileOwnerWrapper {
   public:
    Overwritten(std::unique_ptr<FSRandomRWFile> file, FaultyDisk& disk)
        : FSRandomRWFileOwnerWrapper(std::move(file)), disk_(disk) {}

    IOStatus Write(std::uint64_t offset, const rocksdb::Slice& bytes, Options options,
                   Debug debug) override {
      const std::lock_guard lock(disk_.mutex_);
      IOStatus status = disk_.Step(false);
      return status.ok() ? FSRandomRWFileOwnerWrapper::Write(offset, bytes, options, debug)
                         : status;
    }

   private:
    FaultyDisk& disk_;
  };

  class Folder : public rocksdb::FSDirectory {
   public:
    Folder(FaultyDisk& disk, std::string path) : disk_(disk), path_(std::move(path)) {}

    IOStatus Fsync(Options, Debug) override {
      const std::lock_guard lock(disk_.mutex_);
      ++disk_.syncs_;
      IOStatus status = disk_.Step(false);
      if (status.ok()) disk_.List(path_);
      return status;
    }
    IOStatus Close(Options, Debug) override { return IOStatus::OK(); }

   private:
    FaultyDisk& disk_;
    std::string path_;
  };

  bool Struck() const { return strike_ >= 0 && steps_ > strike_; }

  IOStatus Step(bool grows) {
    const bool first = steps_++ == strike_;
    if (!Struck() || (fault_ == Fault::kError && !first)) return IOStatus::OK();
    if (fault_ != Fault::kFull) return IOStatus::IOError("injected");
    return grows ? IOStatus::NoSpace("injected") : IOStatus::OK();
  }

  void List(const std::filesystem::path& folder) {
    for (const auto& [path, file] : files_) {
      if (std::filesystem::path(path).parent_path() == folder) file->listed = true;
    }
  }

  mutable std::mutex mutex_;
  std::mt19937_64 random_;
  std::map<std::string, std::shared_ptr<State>> files_;
  Fault fault_ = Fault::kError;
  std::int64_t steps_ = 0;
  std::int64_t syncs_ = 0;
  std::int64_t strike_ = -1;
};

}  // namespace silenced
