// What a feed remembers between runs. The daemon has the last word: each stored experiment names
// its file in `sender`, so the journal only spares work and recalls what is no longer stored.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace silenced {

// One file, through its renames and changes.
struct FedFile {
  // Empty if it is not known to be in the folder.
  std::string path;
  // Of the version that was last sent; see feed_folder.h.
  std::uint64_t stamp = 0;
  std::uint64_t identity = 0;
  std::uint64_t digest = 0;
  bool ended_mid_line = false;
  // Whether the daemon acknowledged all of it.
  bool complete = false;
  // Whether it has had another name since.
  bool renamed = false;
  // Its experiments, in its order.
  std::vector<std::string> ids;
  // The same for the last version that was complete.
  std::vector<std::string> completed_ids;
  // From the ID that the file's present name gives to the one that an experiment was sent under.
  std::map<std::string, std::string> aliases;
  // The fingerprint of the values that the daemon acknowledged for each ID; zero if not known.
  std::map<std::string, std::uint64_t> acknowledged;
  // The IDs that the feed itself retracted, and so may restore, with their fingerprints.
  std::map<std::string, std::uint64_t> withdrawn;
};

struct FeedJournal {
  // Of the project, when the journal was written.
  std::uint64_t sequence = 0;
  // Status.identity.
  std::uint64_t project = 0;
  // By a key that stays with the file.
  std::map<std::uint64_t, FedFile> files;

  // Empty if the file is missing or damaged.
  static FeedJournal Load(const std::filesystem::path& path);
  // Notes a failure once, and carries on.
  void Save(const std::filesystem::path& path) const;
};

// Under XDG_STATE_HOME. Empty if there is no such place outside `folder`.
std::filesystem::path JournalPath(const std::filesystem::path& folder, const std::string& project,
                                  const std::string& endpoint);

// An experiment's `sender`: which file it came from, and which version of it.
struct FeedMark {
  std::uint64_t key = 0;
  std::uint64_t digest = 0;

  std::string ToSender() const;
  static std::optional<FeedMark> FromSender(const std::string& sender);
};

}  // namespace silenced
