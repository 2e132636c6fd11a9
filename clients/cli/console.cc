#include "clients/cli/console.h"

#include <fmt/core.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cmath>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <set>
#include <utility>

#include "core/data/error.h"

namespace silenced {
namespace {

volatile std::sig_atomic_t stop_requested = 0;

Progress* current_progress = nullptr;
std::atomic<bool> progress_drawn = false;

void EraseProgress() {
  if (progress_drawn.exchange(false)) std::fputs("\r\033[K", stderr);
}

}  // namespace

void Print(std::string_view text) {
  if (progress_drawn && isatty(STDOUT_FILENO) != 0) EraseProgress();
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw Error(ErrorCode::kInternal,
                fmt::format("cannot write to standard output ({}), so the output is incomplete",
                            std::strerror(errno)));
  }
}

void StopOnSignals() {
  struct sigaction action {};
  action.sa_handler = [](int) { stop_requested = 1; };
  action.sa_flags = static_cast<int>(SA_RESTART | SA_RESETHAND);
  for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
}

bool StopRequested() { return stop_requested != 0; }

void WriteFile(const std::filesystem::path& path, std::string_view text) {
  if (std::ofstream(path) << text << std::flush) return;
  throw Error(fmt::format("cannot write {}: {}", path.string(), std::strerror(errno)));
}

std::string MinutesAndSeconds(double seconds) {
  const long whole = std::lround(seconds);
  return fmt::format("{}:{:02}", whole / 60, whole % 60);
}

void Note(const std::string& sentence) {
  EraseProgress();
  std::fputs(fmt::format("silence: {}\n", sentence).c_str(), stderr);
}

void NoteOnce(const std::string& sentence) {
  static std::set<std::string> shown;
  if (shown.insert(sentence).second) Note(sentence);
}

Progress::Progress(std::string activity)
    : activity_(std::move(activity)),
      start_(std::chrono::steady_clock::now()),
      next_drawing_(start_ + std::chrono::milliseconds(500)),
      outer_(std::exchange(current_progress, this)) {}

Progress::~Progress() {
  EraseProgress();
  current_progress = outer_;
}

void Progress::Update(double share, std::optional<double> seconds_left) {
  share_ = share;
  seconds_left_ = seconds_left;
  Redraw();
}

void Progress::Redraw() {
  const auto now = std::chrono::steady_clock::now();
  if (current_progress == nullptr || now < current_progress->next_drawing_) return;
  Progress& progress = *current_progress;
  progress.next_drawing_ = now + std::chrono::milliseconds(100);
  if (isatty(STDERR_FILENO) == 0) return;
  const double elapsed = std::chrono::duration<double>(now - progress.start_).count();
  const double share = progress.share_;
  const std::string state =
      share > 0
          ? fmt::format(
                "{:.0f}%, ETA {}", 100 * share,
                MinutesAndSeconds(progress.seconds_left_.value_or(elapsed * (1 - share) / share)))
          : MinutesAndSeconds(elapsed);
  std::fputs(fmt::format("\r{}: {}\033[K", progress.activity_, state).c_str(), stderr);
  progress_drawn = true;
}

}  // namespace silenced
