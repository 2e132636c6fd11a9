#include "clients/dashboard/workers.h"

#include <memory>

#include "core/data/error.h"

namespace silenced::dashboard {
namespace {

constexpr std::size_t kMostWaitingTasks = 512;

unsigned HttpStatus(ErrorCode code) {
  if (code == ErrorCode::kInternal) return 500;
  if (code == ErrorCode::kUnavailable) return 503;
  return code == ErrorCode::kNotFound ? 404 : 400;
}

}  // namespace

ClientOptions ForThread(ClientOptions daemon, const std::stop_token& stop) {
  daemon.keep_waiting = [stop] { return !stop.stop_requested(); };
  daemon.note = [](const std::string&) {};
  return daemon;
}

Workers::Workers(const ClientOptions& daemon, int threads) {
  threads_.reserve(threads);
  for (int i = 0; i < threads; ++i) {
    threads_.emplace_back([this, daemon](const std::stop_token& stop) { Work(daemon, stop); });
  }
}

void Workers::Submit(Task task, Respond respond) {
  const std::lock_guard lock(mutex_);
  if (waiting_.size() >= kMostWaitingTasks) {
    return respond({503, "the dashboard is busy; try again in a moment\n"});
  }
  waiting_.emplace_back(std::move(task), std::move(respond));
  submitted_.notify_one();
}

void Workers::Work(const ClientOptions& daemon, const std::stop_token& stop) {
  std::unique_ptr<Client> client;
  while (!stop.stop_requested()) {
    std::unique_lock lock(mutex_);
    if (!submitted_.wait(lock, stop, [&] { return !waiting_.empty(); })) return;
    const auto [task, respond] = std::move(waiting_.front());
    waiting_.pop_front();
    lock.unlock();
    try {
      if (!client) client = std::make_unique<Client>(ForThread(daemon, stop));
      respond(task(*client));
    } catch (const Error& error) {
      respond({HttpStatus(error.code), std::string(error.what()) + '\n'});
    } catch (const std::exception& error) {
      respond({500, std::string(error.what()) + '\n'});
    }
  }
}

}  // namespace silenced::dashboard
