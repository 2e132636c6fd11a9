#include "clients/cli/feed_journal.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <iomanip>

#include "clients/cli/console.h"
#include "core/data/fingerprint.h"

namespace silenced {
namespace {

// A journal is words between spaces: numbers, quoted strings, and lists that follow their length.
constexpr std::string_view kJournalHeading = "silence feed journal 1";

template <typename File, typename Visit>
void VisitFields(File& file, const Visit& visit) {
  visit(file.path, file.stamp, file.identity, file.digest, file.ended_mid_line, file.complete,
        file.renamed, file.ids, file.completed_ids, file.aliases, file.acknowledged,
        file.withdrawn);
}

struct JournalWriter {
  std::ostream& out;

  void Put(std::uint64_t number) { out << number << ' '; }
  void Put(const std::string& text) { out << std::quoted(text) << ' '; }
  void Put(const FedFile& file) {
    VisitFields(file, [&](const auto&... fields) { (Put(fields), ...); });
    out << '\n';
  }
  void Put(const std::vector<std::string>& list) {
    Put(list.size());
    for (const std::string& text : list) Put(text);
  }
  template <typename Key, typename Value>
  void Put(const std::map<Key, Value>& map) {
    Put(map.size());
    for (const auto& [key, value] : map) {
      Put(key);
      Put(value);
    }
  }
};

struct JournalReader {
  std::istream& in;

  void Get(std::uint64_t& number) { in >> number; }
  void Get(bool& flag) { in >> flag; }
  void Get(std::string& text) { in >> std::quoted(text); }
  void Get(FedFile& file) {
    VisitFields(file, [&](auto&... fields) { (Get(fields), ...); });
  }
  void Get(std::vector<std::string>& list) {
    std::uint64_t size = 0;
    for (Get(size); size > 0 && in; --size) Get(list.emplace_back());
  }
  template <typename Key, typename Value>
  void Get(std::map<Key, Value>& map) {
    std::uint64_t size = 0;
    for (Get(size); size > 0 && in; --size) {
      Key key{};
      Get(key);
      Get(map[key]);
    }
  }
};

}  // namespace

FeedJournal FeedJournal::Load(const std::filesystem::path& path) {
  std::ifstream in(path);
  std::string heading;
  if (!std::getline(in, heading) || heading != kJournalHeading) return {};
  FeedJournal journal;
  JournalReader reader{in};
  reader.Get(journal.project);
  reader.Get(journal.sequence);
  reader.Get(journal.files);
  if (!in) return {};
  return journal;
}

void FeedJournal::Save(const std::filesystem::path& path) const {
  if (path.empty()) return;
  namespace fs = std::filesystem;
  std::error_code error;
  fs::create_directories(path.parent_path(), error);
  fs::permissions(path.parent_path(), fs::perms::owner_all, error);
  const fs::path draft = fmt::format("{}.{}", path.string(), getpid());
  std::ofstream out(draft);
  out << kJournalHeading << '\n';
  JournalWriter writer{out};
  writer.Put(project);
  writer.Put(sequence);
  writer.Put(files);
  out.close();
  if (out && std::rename(draft.c_str(), path.c_str()) == 0) return;
  fs::remove(draft, error);
  NoteOnce(
      fmt::format("cannot write {}, so the next start reads every file again; set XDG_STATE_HOME "
                  "to a folder that you can write",
                  path.string()));
}

std::filesystem::path JournalPath(const std::filesystem::path& folder, const std::string& project,
                                  const std::string& endpoint) {
  namespace fs = std::filesystem;
  const auto variable = [](const char* name) {
    const char* value = std::getenv(name);
    return fs::path(value != nullptr ? value : "");
  };
  fs::path home = variable("XDG_STATE_HOME");
  if (!home.is_absolute()) home = variable("HOME") / ".local/state";
  std::error_code ignored;
  const fs::path within =
      fs::weakly_canonical(home, ignored).lexically_relative(fs::weakly_canonical(folder, ignored));
  if (!home.is_absolute() || (!within.empty() && *within.begin() != "..")) {
    Note(
        "keeping no journal, so the next start reads every file again; set XDG_STATE_HOME to a "
        "place outside the watched folder");
    return {};
  }
  const std::vector<std::string> names{folder, project, endpoint};
  return home / "silence" / fmt::format("feed-{:016x}", HashNames(names));
}

std::string FeedMark::ToSender() const { return fmt::format("feed {:016x}/{:016x}", key, digest); }

std::optional<FeedMark> FeedMark::FromSender(const std::string& sender) {
  FeedMark mark;
  // Over TCP, the key's name comes first.
  const std::size_t start = std::min(sender.rfind("feed "), sender.size());
  if (std::sscanf(sender.c_str() + start, "feed %16" SCNx64 "/%16" SCNx64, &mark.key,
                  &mark.digest) != 2) {
    return {};
  }
  return mark;
}

}  // namespace silenced
