#include <fmt/core.h>
#include <poll.h>

#include <algorithm>
#include <chrono>
#include <ctime>
#include <map>
#include <optional>
#include <utility>

#include "clients/cli/arguments.h"
#include "clients/cli/command.h"
#include "clients/cli/console.h"
#include "clients/cli/feed_delivery.h"
#include "clients/cli/feed_folder.h"
#include "clients/cli/project_state.h"
#include "clients/formats/sample_sheet.h"
#include "core/data/error.h"
#include "core/data/text.h"
#include "proto/wire/endpoint.h"

namespace silenced {
namespace {

using FeedClock = std::chrono::steady_clock;
using FeedSeconds = std::chrono::duration<double>;

// A file whose last line has no line break must be quiet for so many settling times.
constexpr int kMidLinePatience = 5;
// Looking at the folder, and trying bad files again, each take at most about 1/50 of the time.
constexpr int kIdleFactor = 50;
// For troubles that pass unseen, such as a file server's.
constexpr std::chrono::minutes kRetryAnyway{10};

struct FeedOptions {
  std::string project;
  std::filesystem::path folder;
  InputArguments input;
  std::string pattern;
  FeedSeconds settle{2};
  bool once = false;
};

// Decides when each file is delivered. It trusts only its own clock, not the files' times.
class Feed {
 public:
  Feed(const FeedOptions& options, const ClientOptions& daemon)
      : options_(options),
        keep_going_(daemon.keep_waiting),
        client_(daemon),
        delivery_(client_, options.project, options.input.options, options.input.accept_panel,
                  JournalPath(options.folder, options.project, daemon.endpoint)) {}

  Feed(const Feed&) = delete;
  Feed& operator=(const Feed&) = delete;
  ~Feed() { delivery_.Save(); }

  void Run() {
    while (keep_going_()) {
      const std::clock_t start = std::clock();
      Look();
      const FeedSeconds cost(static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
      const bool settling = DeliverIfReachable();
      if (options_.once && !settling) return Conclude();
      FeedSeconds pause = std::clamp(options_.settle / 4, FeedSeconds(0.02), FeedSeconds(1));
      if (!settling) pause = std::max(pause, kIdleFactor * cost);
      // A signal ends the pause.
      if (keep_going_()) poll(nullptr, 0, static_cast<int>(1000 * pause.count()));
    }
  }

 private:
  struct Watched {
    std::uint64_t stamp = 0;
    FeedClock::time_point quiet_since = FeedClock::now();
    bool delivered = false;
    bool held_open = false;
    // Why it was last refused, under which circumstances, and when and after how long.
    std::string failure;
    std::string circumstances;
    FeedClock::time_point failed_at;
    FeedClock::duration effort{};
  };

  void Look() {
    sources_ = ScanFolder(options_.folder, {options_.pattern, options_.input.options.sample_sheet});
    std::erase_if(watched_, [&](const auto& entry) {
      const auto source = sources_.find(entry.first);
      return source == sources_.end() || source->second.stamp != entry.second.stamp;
    });
    for (const auto& [path, source] : sources_) watched_.try_emplace(path, Watched{source.stamp});
  }

  // Returns whether more is about to become due.
  bool DeliverIfReachable() {
    try {
      if (delivery_.Reconnected()) {
        for (auto& entry : watched_) entry.second.delivered = false;
      }
      const bool settling = DeliverDue();
      if (std::exchange(outage_, std::nullopt)) Note("feeding " + options_.project + " again");
      return settling;
    } catch (const Error& error) {
      if (options_.once ||
          (error.code != ErrorCode::kUnavailable && error.code != ErrorCode::kNotFound)) {
        throw;
      }
      delivery_.Save();
      if (std::exchange(outage_, error.code) != error.code) {
        Note(fmt::format("{}; the feed waits, and loses nothing", error.what()));
      }
      return false;
    }
  }

  // Whatever, besides a file itself, can change the daemon's mind about it.
  std::string Circumstances() const {
    const v1::Status& status = delivery_.status();
    const auto& sheet = options_.input.options.sample_sheet;
    return fmt::format("{} {} {} {}", status.position().epoch(), status.sequence(),
                       status.panel_hash(), sheet ? StampOf({*sheet}) : 0);
  }

  bool DeliverDue() {
    const FeedClock::time_point now = FeedClock::now();
    const std::string circumstances = Circumstances();
    bool settling = false;
    std::optional<OpenWriters> writers;
    std::vector<const Source*> due;
    for (auto& [path, watched] : watched_) {
      if (watched.delivered) continue;
      const bool failed = !watched.failure.empty();
      if (failed && watched.circumstances == circumstances &&
          now - watched.failed_at < kRetryAnyway) {
        continue;
      }
      const Source& source = sources_.at(path);
      const FeedSeconds quiet = now - watched.quiet_since;
      if (quiet < options_.settle ||
          (failed && !options_.once && now - watched.failed_at < kIdleFactor * watched.effort) ||
          (quiet < kMidLinePatience * options_.settle && EndsMidLine(source))) {
        settling = settling || !watched.held_open;
      } else if ((writers ? *writers : writers.emplace()).Hold(source)) {
        if (!std::exchange(watched.held_open, true)) {
          Note(path + " is still open for writing; it is sent once it is closed");
        }
        watched.quiet_since = now;
      } else {
        due.push_back(&source);
      }
    }
    if (due.empty()) return settling;

    delivery_.Prepare(sources_, due);
    for (const Source* source : due) {
      if (!keep_going_()) throw Cancelled();
      Attempt(*source, circumstances);
    }
    delivery_.Save();
    NoteWarmUp(options_.project, client_.Status(options_.project).experiments_needed());
    return true;
  }

  void Attempt(const Source& source, const std::string& circumstances) {
    Watched& watched = watched_.at(source.path);
    const FeedClock::time_point start = FeedClock::now();
    std::string failure;
    try {
      delivery_.Deliver(source);
      watched.delivered = true;
    } catch (const SourceChanged&) {
      return;
    } catch (const Error& error) {
      if (error.code == ErrorCode::kUnavailable) throw;
      failure = error.what();
    } catch (const std::bad_alloc&) {
      failure = source.path.string() + " does not fit into memory; split it";
    }
    if (StampOf(source.files) != source.stamp) return;
    if (!failure.empty() && failure != watched.failure) Note("not sent: " + failure);
    watched.failure = std::move(failure);
    watched.circumstances = circumstances;
    watched.failed_at = FeedClock::now();
    watched.effort = watched.failed_at - start;
  }

  void Conclude() const {
    std::vector<std::string> unsent;
    for (const auto& [path, watched] : watched_) {
      if (!watched.delivered) unsent.push_back(path);
    }
    if (watched_.empty()) Note("there are no tables in " + options_.folder.string());
    if (unsent.empty()) return;
    throw Error(fmt::format("{} not sent, for the reasons above: {}",
                            Count(unsent.size(), "file was", "files were"), Sample(unsent)));
  }

  const FeedOptions& options_;
  std::function<bool()> keep_going_;
  Client client_;
  Delivery delivery_;
  Sources sources_;
  std::map<std::string, Watched> watched_;
  // Why the project cannot be reached, if so.
  std::optional<ErrorCode> outage_;
};

class FeedCommand : public Command {
 public:
  Usage Describe() override {
    Usage usage{"feed",
                "Watch a folder, and send each table in it once it is complete",
                {ProjectArgument(options_.project)},
                R"(Runs until Ctrl-C or SIGTERM, also while the daemon is away. A file that changes
is sent again and corrects its own experiments. A bad file is reported and does
not stop the rest. The folder is only read.

Examples:
  silence feed liver /mnt/sequencer/counts
  silence feed liver results --pattern quant.sf --batch run7 --once)"};
    options_.input.Declare(usage);
    // The folder stands in place of the files.
    *std::find_if(usage.arguments.begin(), usage.arguments.end(),
                  [](const Argument& argument) { return argument.name == "FILE"; }) = {
        .name = "FOLDER",
        .help = "The folder to watch, with those below it",
        .take = [this](const std::string& path) { options_.folder = path; },
        .required = true};
    const auto take_settle = [this](const std::string& text) {
      options_.settle = FeedSeconds(ParseNumber(text));
      if (options_.settle.count() < 0) throw Error("it must not be negative");
    };
    usage.arguments.insert(
        usage.arguments.end(),
        {{"--pattern", "GLOB", "Send only files of such names (default: the endings of tables)",
          [this](const std::string& pattern) { options_.pattern = pattern; }},
         {"--settle", "SECONDS", "How long a file must be unchanged (default 2)", take_settle},
         Flag("--once", "Send what is there, then stop; fail if a file is left", options_.once)});
    return usage;
  }

  void Run(const ClientOptions& daemon) override {
    std::error_code error;
    if (!std::filesystem::is_directory(options_.folder, error)) {
      throw Error(fmt::format("{} is not a folder; check the path, or use 'silence send' for files",
                              options_.folder.string()));
    }
    options_.folder = std::filesystem::canonical(options_.folder);
    // Fails at once for a bad sheet, not for each file.
    if (const auto& sheet = options_.input.options.sample_sheet) SampleSheet{*sheet};

    StopOnSignals();
    ClientOptions client{.endpoint = daemon.endpoint.empty() ? DefaultEndpoint() : daemon.endpoint,
                         .key_file = daemon.key_file,
                         .timeout = daemon.timeout,
                         .keep_waiting = [] { return !StopRequested(); }};
    try {
      Feed(options_, client).Run();
    } catch (const Cancelled&) {
      // The next run finishes what was under way.
    }
    if (options_.once && StopRequested()) throw Error("stopped early; run it again to finish");
  }

 private:
  FeedOptions options_;
};

}  // namespace

std::unique_ptr<Command> MakeFeed() { return std::make_unique<FeedCommand>(); }

}  // namespace silenced
