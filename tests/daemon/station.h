// The daemon without its sockets, on a disk that can fail.
#pragma once

#include <condition_variable>
#include <fstream>
#include <future>
#include <sstream>

#include "daemon/log.h"
#include "daemon/project/writer.h"
#include "tests/daemon/faulty_disk.h"
#include "tests/daemon/rig.h"

namespace silenced {

inline std::string Contents(const std::filesystem::path& file) {
  std::ostringstream bytes;
  bytes << std::ifstream(file, std::ios::binary).rdbuf();
  return bytes.str();
}

// Every file in the folder, with its bytes.
inline std::map<std::filesystem::path, std::string> AllFiles(const std::filesystem::path& folder) {
  std::map<std::filesystem::path, std::string> files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file()) files[entry.path()] = Contents(entry.path());
  }
  return files;
}

inline std::vector<std::string> FilesHolding(const std::filesystem::path& folder, double value) {
  std::vector<std::string> names;
  for (const auto& [path, bytes] : AllFiles(folder)) {
    if (bytes.find({reinterpret_cast<const char*>(&value), sizeof value}) != std::string::npos) {
      names.push_back(path);
    }
  }
  return names;
}

class Station : public Observer {
 public:
  static constexpr std::chrono::seconds kPatience{30};

  explicit Station(unsigned seed = 0) : disk(std::make_shared<FaultyDisk>(seed)) {
    [[maybe_unused]] static const bool quiet = (StartLog("off"), true);
    config_.threads = 1;
    config_.refresh_interval = {};
  }
  ~Station() override { Stop(); }

  void Start() {
    Stop();
    projects_.clear();
    networks_.clear();
    store.emplace(folder.path(), Access::kWrite, env_.get());
    compute_.emplace(*store, config_, *this);
    jobs.emplace(*store, budget_, *this);
    writer_.emplace(*store, budget_, config_.limits, *this, *compute_, *jobs);
  }

  void Stop() {
    writer_.reset();
    jobs.reset();
    compute_.reset();
    store.reset();
  }

  v1::Reply Ask(const v1::Request& request) {
    const auto reply = std::make_shared<std::promise<v1::Reply>>();
    std::future<v1::Reply> answer = reply->get_future();
    writer_->Submit(
        {request, request.id(), 1, [reply](const v1::Reply& r) { reply->set_value(r); }});
    return answer.get();
  }

  // As announced; null if there is no such project.
  std::shared_ptr<const ProjectState> Project(const std::string& name) {
    const std::lock_guard lock(mutex_);
    return projects_[name];
  }

  // Once they reflect every change.
  std::vector<Edge> Edges(const std::string& name) {
    std::unique_lock lock(mutex_);
    const auto current = [&] {
      if (!projects_[name]) return false;
      const auto& network = networks_[projects_[name]->id];
      return network && network->failure.empty() &&
             network->position.applied_sequence() == projects_[name]->cut.sequence;
    };
    if (!changed_.wait_for(lock, kPatience, current)) throw Error("no refresh came");
    return networks_[projects_[name]->id]->exact;
  }

  void Committed(std::shared_ptr<const ProjectState> project) override {
    const std::lock_guard lock(mutex_);
    projects_[project->name] = project;
  }
  void Deleted(std::shared_ptr<const ProjectState> project) override {
    const std::lock_guard lock(mutex_);
    auto& known = projects_[project->name];
    if (known && known->id == project->id) known.reset();
  }
  void Refreshed(std::shared_ptr<const ProjectState> project,
                 std::shared_ptr<const NetworkState> network, v1::Event) override {
    const std::lock_guard lock(mutex_);
    networks_[project->id] = std::move(network);
    changed_.notify_all();
  }
  void JobEnded(std::shared_ptr<const ProjectState>, v1::Job) override {}

  ScratchFolder folder;
  std::shared_ptr<FaultyDisk> disk;
  std::optional<Store> store;
  std::optional<Jobs> jobs;

 private:
  std::unique_ptr<rocksdb::Env> env_ = rocksdb::NewCompositeEnv(disk);
  Config config_;
  MemoryBudget budget_{std::size_t{1} << 30};
  std::optional<Compute> compute_;
  std::optional<Writer> writer_;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::map<std::string, std::shared_ptr<const ProjectState>> projects_;
  std::map<std::uint64_t, std::shared_ptr<const NetworkState>> networks_;
};

}  // namespace silenced
