// Brings a project into line with finished files: sends what is new, and corrects what the same
// file sent before. It never touches what a user retracted, or what came from elsewhere.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "clients/cli/feed_folder.h"
#include "clients/cli/feed_journal.h"
#include "clients/cpp/client.h"
#include "clients/formats/input.h"

namespace silenced {

class SendReport;

// Thrown for a file that was written to while it was being sent.
struct SourceChanged {};

class Delivery {
 public:
  // `input` names no files.
  Delivery(Client& client, std::string project, InputOptions input, bool accept_panel,
           std::filesystem::path journal_path);

  // Asks for the project's status. After a restart of the daemon, or in a project made anew,
  // returns true: every file must be delivered again, which is cheap for those that are stored.
  bool Reconnected();
  const v1::Status& status() const { return status_; }

  // Recognises renamed files among `due`, and puts first the one that should fix an empty panel.
  // Call it before delivering any of them.
  void Prepare(const Sources& all, std::vector<const Source*>& due);

  // Throws Error if the file cannot be read or is refused.
  void Deliver(const Source& source);

  // Writes the journal, if it has changed.
  void Save();

 private:
  // An experiment that is in the project now.
  struct Held {
    std::optional<FeedMark> mark;
    Labels labels;
  };
  enum class Action { kAdd, kReplace, kLeave };

  void ListExperiments();
  void RecallFromProject(const Sources& all);
  void FollowRenames(const Sources& all, const std::vector<const Source*>& due);
  void PutUsualPanelFirst(std::vector<const Source*>& due) const;
  std::uint64_t DigestFor(const Source& source);
  std::uint64_t KeyFor(const Source& source);
  bool IsStored(const FedFile& file) const;
  bool Owns(std::uint64_t key, const std::string& id) const;
  bool CompletesPanel(std::uint64_t key, const std::vector<std::string>& genes) const;
  void Read(const Source& source, const std::function<void(Block&)>& consume) const;
  void SendVersion(const Source& source, std::uint64_t key);
  Action Decide(std::uint64_t key, Experiment& experiment, std::uint64_t fingerprint) const;
  void SendBlock(Block& block, std::uint64_t key, SendOptions options, SendReport& report,
                 std::vector<std::string>& left);
  void Withdraw(const Source& source, std::uint64_t key, bool was_cut);

  Client& client_;
  std::string project_;
  InputOptions input_;
  bool accept_panel_;
  std::filesystem::path journal_path_;
  FeedJournal journal_;
  bool unsaved_ = false;
  v1::Status status_;

  std::unordered_map<std::string, Held> held_;
  // The project's sequence that `held_` reflects.
  std::optional<std::uint64_t> held_sequence_;

  // Indices into the journal, and the digests of the files that are due; made anew by Prepare.
  std::unordered_map<std::string, std::uint64_t> key_of_path_;
  std::unordered_map<std::uint64_t, std::uint64_t> key_of_digest_;
  std::unordered_map<std::string, std::uint64_t> digest_of_path_;
};

}  // namespace silenced
