#include "daemon/project/keeper.h"

#include <fmt/core.h>

#include <utility>

#include "daemon/log.h"
#include "daemon/store/backup.h"
#include "daemon/store/upkeep.h"
#include "proto/wire/convert.h"

namespace silenced {
namespace {

constexpr std::size_t kMostErrands = 256;
constexpr std::chrono::seconds kKeeperTick{1};
constexpr std::chrono::hours kTidyingInterval{24};
constexpr std::chrono::days kReceiptLifetime{90};

// Runs `work` if its time has come. If that fails it rests ten times as long as it took, so that
// hopeless attempts leave the daemon to its readers.
void WhenDue(std::chrono::steady_clock::time_point& due, const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  if (start < due) return;
  try {
    work();
  } catch (const std::exception& error) {
    LogDebug(fmt::format("upkeep is put off: {}", error.what()));
    const auto end = std::chrono::steady_clock::now();
    due = end + 10 * (end - start);
  }
}

}  // namespace

Keeper::Keeper(Store& store, std::function<void()> recover)
    : store_(store), recover_(std::move(recover)), thread_(&Keeper::Run, this) {}

Keeper::~Keeper() {
  {
    const std::lock_guard lock(mutex_);
    stop_ = cancel_ = true;
  }
  wake_.notify_one();
  thread_.join();
}

void Keeper::Alert() {
  const std::lock_guard lock(mutex_);
  alerted_ = true;
  wake_.notify_one();
}

void Keeper::AfterWipe(v1::Reply reply, Respond respond) {
  const auto wipe = [this, reply = std::move(reply)] {
    try {
      Wipe(store_, cancel_);
    } catch (const Error& error) {
      throw Error(error.code, fmt::format("the change is made, but its values are still in the "
                                          "files until the daemon can rewrite them: {}",
                                          error.what()));
    }
    return reply;
  };
  Add({wipe, std::move(respond)});
}

void Keeper::Backup(std::string folder, Respond respond) {
  const auto copy = [this, folder = std::move(folder)] {
    v1::Reply reply;
    reply.mutable_backup()->set_bytes(BackUp(store_.database(), folder, stop_));
    LogInfo("made a backup in " + folder);
    return reply;
  };
  Add({copy, std::move(respond)});
}

void Keeper::Add(Errand errand) {
  const std::lock_guard lock(mutex_);
  if (errands_.size() < kMostErrands) {
    errands_.push_back(std::move(errand));
    return wake_.notify_one();
  }
  errand.respond(
      ErrorReply({ErrorCode::kUnavailable, "the daemon is busy with its files; try again"}));
}

void Keeper::Run() {
  while (true) {
    std::unique_lock lock(mutex_);
    wake_.wait_for(lock, kKeeperTick, [&] { return stop_ || alerted_ || !errands_.empty(); });
    if (stop_) return;
    alerted_ = false;
    const std::deque<Errand> errands = std::exchange(errands_, {});
    lock.unlock();
    Tend();
    for (const Errand& errand : errands) {
      if (stop_) return;
      try {
        errand.respond(errand.work());
      } catch (const std::exception&) {
        errand.respond(ErrorReply());
      }
    }
  }
}

void Keeper::Tend() {
  WhenDue(next_recovery_, recover_);
  WhenDue(next_wipe_, [&] { Wipe(store_, cancel_); });
  WhenDue(next_tidying_, [&] {
    SweepOrphans(store_);
    const std::int64_t lifetime = std::chrono::milliseconds(kReceiptLifetime).count();
    ExpireReceipts(store_, UnixMilliseconds() - lifetime, stop_);
    next_tidying_ = Clock::now() + kTidyingInterval;
  });
}

}  // namespace silenced
