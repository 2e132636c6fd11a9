// Data go to standard output; messages and progress go to standard error.
#pragma once

#include <chrono>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace silenced {

// Writes at once, with no buffer. Throws if standard output does not take it all.
void Print(std::string_view text);

// Creates or overwrites a file. Throws if it cannot.
void WriteFile(const std::filesystem::path& path, std::string_view text);

// "2:05".
std::string MinutesAndSeconds(double seconds);

// One line for the user.
void Note(const std::string& sentence);
// For a sentence that each block or file may bring again.
void NoteOnce(const std::string& sentence);

// From now on the first SIGINT or SIGTERM only makes StopRequested true, so that work can finish. A
// second one ends the program, in case nothing reads its output.
void StopOnSignals();
bool StopRequested();

// A line on a terminal that shows how far long work has come. It appears after half a second and
// is erased at the end. For the main thread; the newest one alive is shown.
class Progress {
 public:
  explicit Progress(std::string activity);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  // `share` is between 0 and 1. Until it is above 0, the line shows the time so far, not the ETA.
  void Update(double share, std::optional<double> seconds_left = {});

  // Keeps the times current while nothing else happens.
  static void Redraw();

 private:
  std::string activity_;
  double share_ = 0;
  std::optional<double> seconds_left_;
  std::chrono::steady_clock::time_point start_;
  std::chrono::steady_clock::time_point next_drawing_;
  Progress* outer_;
};

}  // namespace silenced
