#include "clients/cli/feed_delivery.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>
#include <unordered_set>
#include <utility>

#include "clients/cli/console.h"
#include "clients/cli/project_state.h"
#include "clients/cli/send_report.h"
#include "core/data/error.h"
#include "core/data/fingerprint.h"
#include "core/data/text.h"
#include "proto/wire/convert.h"

namespace silenced {
namespace {

// How many files have a say in which genes an empty project takes for its panel.
constexpr std::size_t kPanelVoters = 25;

// `read` are the IDs that a renamed file gives now. Those that came from its name lead back to the
// IDs that the project knows.
void LearnAliases(const Source& source, const std::vector<std::string>& read, bool same_bytes,
                  FedFile& file) {
  const std::unordered_set<std::string> known(file.ids.begin(), file.ids.end());
  const auto is_known = [&](const std::string& id) {
    return known.contains(id) || file.aliases.contains(id);
  };
  if (known.empty() || std::any_of(read.begin(), read.end(), is_known)) return;
  if (read.size() == file.ids.size() && (same_bytes || read.size() == 1)) {
    file.aliases.clear();
    for (std::size_t i = 0; i < read.size(); ++i) file.aliases.emplace(read[i], file.ids[i]);
  } else if (same_bytes) {
    throw Error(
        fmt::format("{}: part of it is stored under an earlier name, as {}; give it that "
                    "name again",
                    source.path.string(), Sample(file.ids, 3)));
  }
}

}  // namespace

Delivery::Delivery(Client& client, std::string project, InputOptions input, bool accept_panel,
                   std::filesystem::path journal_path)
    : client_(client),
      project_(std::move(project)),
      input_(std::move(input)),
      accept_panel_(accept_panel),
      journal_path_(std::move(journal_path)),
      journal_(FeedJournal::Load(journal_path_)) {
  input_.read.known_genes = [this](std::size_t most) {
    return KnownGenes(client_, project_, most);
  };
}

bool Delivery::Reconnected() {
  const std::uint64_t epoch = status_.position().epoch();
  status_ = client_.Status(project_);
  // A lower sequence is that of an older copy of the data folder.
  if (journal_.sequence > 0 &&
      (status_.identity() != journal_.project || status_.sequence() < journal_.sequence)) {
    journal_ = {};
    unsaved_ = true;
  }
  journal_.project = status_.identity();
  journal_.sequence = status_.sequence();
  if (status_.position().epoch() == epoch) return false;
  held_sequence_.reset();
  return true;
}

void Delivery::Save() {
  if (std::exchange(unsaved_, false)) journal_.Save(journal_path_);
}

void Delivery::ListExperiments() {
  const std::uint64_t sequence = client_.Status(project_).sequence();
  if (held_sequence_ == sequence) return;
  held_sequence_.reset();
  held_.clear();
  const auto hold = [&](const v1::ExperimentPage& page) {
    for (const v1::StoredExperiment& experiment : page.experiments()) {
      const auto mark = FeedMark::FromSender(experiment.sender());
      held_[experiment.id()] = {mark, FromWire(experiment.labels())};
      if (!mark) continue;
      // What the journal has lost, or had no time to record.
      FedFile& file = journal_.files[mark->key];
      const bool forgotten = file.acknowledged.try_emplace(experiment.id(), 0).second;
      file.withdrawn.erase(experiment.id());
      if (file.stamp != 0) continue;
      if (forgotten) {
        file.ids.push_back(experiment.id());
        file.completed_ids.push_back(experiment.id());
      }
      file.digest = mark->digest;
    }
  };
  try {
    client_.Experiments(project_, false, hold);
    held_sequence_ = sequence;
  } catch (const Error& error) {
    if (error.code != ErrorCode::kDenied) throw;
    NoteOnce("this key may only send, so changed values and removed rows will be left out");
  }
}

void Delivery::Prepare(const Sources& all, std::vector<const Source*>& due) {
  ListExperiments();
  RecallFromProject(all);
  digest_of_path_.clear();
  FollowRenames(all, due);
  if (status_.genes() == 0 && due.size() > 1) PutUsualPanelFirst(due);
}

// A file that only the project remembers is looked for under the path that gave it its key.
void Delivery::RecallFromProject(const Sources& all) {
  key_of_path_.clear();
  key_of_digest_.clear();
  for (const auto& [key, file] : journal_.files) {
    if (!file.path.empty()) key_of_path_[file.path] = key;
    if (!file.acknowledged.empty()) key_of_digest_[file.digest] = key;
  }
  for (const auto& [path, source] : all) {
    if (key_of_path_.contains(path)) continue;
    const auto found = journal_.files.find(HashBytes(path));
    if (found == journal_.files.end() || found->second.stamp != 0) continue;
    found->second.path = path;
    key_of_path_[path] = found->first;
  }
}

std::uint64_t Delivery::DigestFor(const Source& source) {
  if (const auto key = key_of_path_.find(source.path); key != key_of_path_.end()) {
    const FedFile& file = journal_.files.at(key->second);
    if (file.stamp == source.stamp) return file.digest;
  }
  const auto known = digest_of_path_.find(source.path);
  if (known != digest_of_path_.end()) return known->second;
  return digest_of_path_[source.path] = DigestOf(source);
}

void Delivery::FollowRenames(const Sources& all, const std::vector<const Source*>& due) {
  std::unordered_map<std::uint64_t, std::uint64_t> key_of_identity;
  for (const auto& [key, file] : journal_.files) {
    if (file.identity != 0 && !file.acknowledged.empty()) key_of_identity[file.identity] = key;
  }
  const auto has_stayed = [&](const FedFile& file) {
    const auto there = all.find(file.path);
    return there != all.end() && ((file.identity != 0 && IdentityOf(file.path) == file.identity) ||
                                  DigestFor(there->second) == file.digest);
  };
  for (const Source* source : due) {
    try {
      std::uint64_t key = 0;
      if (const auto same = key_of_digest_.find(DigestFor(*source)); same != key_of_digest_.end()) {
        key = same->second;
      } else if (const auto edited = key_of_identity.find(IdentityOf(source->path));
                 edited != key_of_identity.end()) {
        key = edited->second;
      } else {
        continue;
      }
      FedFile& file = journal_.files.at(key);
      if (file.path == source->path || has_stayed(file)) continue;
      if (const auto displaced = key_of_path_.find(source->path); displaced != key_of_path_.end()) {
        journal_.files.at(displaced->second).path.clear();
      }
      key_of_path_.erase(file.path);
      key_of_path_[source->path] = key;
      file.path = source->path;
      file.complete = false;
      file.renamed = unsaved_ = true;
    } catch (const Error&) {
      continue;  // Deliver meets it again, and reports it.
    }
  }
}

// The genes that most files share, or else the most genes: a file that was cut short has neither.
void Delivery::PutUsualPanelFirst(std::vector<const Source*>& due) const {
  std::map<std::uint64_t, std::size_t> votes;
  std::pair<std::size_t, std::size_t> best;
  auto first = due.begin();
  const auto voters = static_cast<std::ptrdiff_t>(std::min(due.size(), kPanelVoters));
  for (auto source = due.begin(); source != due.begin() + voters; ++source) {
    try {
      const auto reader = OpenTable((*source)->path, input_.read);
      const std::vector<std::string>& genes = reader->info().genes;
      const std::pair rank{++votes[Fingerprinter(genes).gene_set()], genes.size()};
      if (rank <= best) continue;
      best = rank;
      first = source;
    } catch (const Error&) {
      continue;  // Deliver meets it again, and reports it.
    }
  }
  std::rotate(due.begin(), first, first + 1);
}

std::uint64_t Delivery::KeyFor(const Source& source) {
  const auto [known, added] =
      key_of_path_.try_emplace(source.path, HashBytes(source.path.native()));
  if (added) {
    // An earlier file of this name took its key along when it was renamed.
    while (journal_.files.contains(known->second)) ++known->second;
    journal_.files[known->second].path = source.path;
  }
  return known->second;
}

bool Delivery::IsStored(const FedFile& file) const {
  return file.complete && std::all_of(file.ids.begin(), file.ids.end(),
                                      [&](const std::string& id) { return held_.contains(id); });
}

bool Delivery::Owns(std::uint64_t key, const std::string& id) const {
  const auto found = held_.find(id);
  if (found == held_.end()) return false;
  const std::optional<FeedMark>& mark = found->second.mark;
  return mark && mark->key == key;
}

// Whether the panel is only a part of `genes`, because this file fixed it while unfinished.
bool Delivery::CompletesPanel(std::uint64_t key, const std::vector<std::string>& genes) const {
  if (held_.empty() || !std::all_of(held_.begin(), held_.end(),
                                    [&](const auto& held) { return Owns(key, held.first); })) {
    return false;
  }
  const v1::Genes panel = client_.Genes(project_);
  const std::unordered_set<std::string> own(genes.begin(), genes.end());
  return std::all_of(panel.genes().begin(), panel.genes().end(),
                     [&](const std::string& gene) { return own.contains(gene); });
}

void Delivery::Deliver(const Source& source) {
  const std::uint64_t digest = DigestFor(source);
  const std::uint64_t key = KeyFor(source);
  FedFile& file = journal_.files.at(key);
  if (file.digest == digest && IsStored(file)) {
    if (std::exchange(file.stamp, source.stamp) != source.stamp) unsaved_ = true;
    return;
  }
  if (const auto twin = key_of_digest_.find(digest);
      twin != key_of_digest_.end() && twin->second != key && file.acknowledged.empty()) {
    const FedFile& original = journal_.files.at(twin->second);
    if (original.digest == digest) {
      return NoteOnce(fmt::format("{} is a copy of {}, so it is not sent", source.path.string(),
                                  original.path));
    }
  }
  SendVersion(source, key);
}

void Delivery::Read(const Source& source, const std::function<void(Block&)>& consume) const {
  InputOptions input = input_;
  input.files = {source.path};
  ReadInput(input, [&](Block& block) {
    if (StampOf(source.files) != source.stamp) throw SourceChanged();
    consume(block);
  });
}

void Delivery::SendVersion(const Source& source, std::uint64_t key) {
  // The first reading sends nothing, so a file that breaks off half-way leaves no trace.
  std::vector<std::string> ids;
  std::vector<std::string> genes;
  Read(source, [&](const Block& block) {
    if (block.first == 0) genes = block.table.genes;
    for (const Experiment& experiment : block.experiments) ids.push_back(experiment.id);
  });
  const std::uint64_t digest = DigestFor(source);
  FedFile& file = journal_.files.at(key);
  // Only a correction can do harm by not knowing of a retraction a moment ago.
  if (!file.acknowledged.empty() && file.digest != digest) ListExperiments();
  if (file.renamed) LearnAliases(source, ids, file.digest == digest, file);
  for (std::string& id : ids) {
    if (const auto alias = file.aliases.find(id); alias != file.aliases.end()) id = alias->second;
  }

  const bool was_cut = std::exchange(file.ended_mid_line, EndsMidLine(source));
  file.stamp = source.stamp;
  file.identity = IdentityOf(source.path);
  file.digest = digest;
  file.complete = file.renamed = false;
  file.ids = std::move(ids);
  unsaved_ = true;

  const SendOptions options{.accept_panel = accept_panel_ || CompletesPanel(key, genes),
                            .sender = FeedMark{key, digest}.ToSender(),
                            .panel_hash = status_.panel_hash()};
  SendReport report(source.path);
  std::vector<std::string> left;
  Read(source, [&](Block& block) { SendBlock(block, key, options, report, left); });
  report.Summarise();
  if (!left.empty()) {
    Note(fmt::format(
        "{}: left out {} retracted, or stored from elsewhere, or not this key's to change: {}",
        source.path.string(), Count(left.size(), "experiment that is", "experiments that are"),
        Sample(left)));
  }
  Withdraw(source, key, was_cut);
  file.complete = true;
}

Delivery::Action Delivery::Decide(std::uint64_t key, Experiment& experiment,
                                  std::uint64_t fingerprint) const {
  const FedFile& file = journal_.files.at(key);
  const auto sent = file.acknowledged.find(experiment.id);
  const bool same_values = sent != file.acknowledged.end() && sent->second == fingerprint;
  const auto held = held_.find(experiment.id);
  if (held == held_.end()) {
    if (file.withdrawn.contains(experiment.id)) return Action::kReplace;
    // The daemon keeps retracted values out by itself, but would take changed ones.
    return sent == file.acknowledged.end() || same_values ? Action::kAdd : Action::kLeave;
  }
  const bool owned = Owns(key, experiment.id);
  if (!owned && sent == file.acknowledged.end()) return Action::kAdd;
  if (!owned) return Action::kLeave;
  // The labels may have been corrected since.
  experiment.labels = held->second.labels;
  const std::optional<FeedMark>& mark = held->second.mark;
  return same_values || (mark && mark->digest == file.digest) ? Action::kAdd : Action::kReplace;
}

void Delivery::SendBlock(Block& block, std::uint64_t key, SendOptions options, SendReport& report,
                         std::vector<std::string>& left) {
  FedFile& file = journal_.files.at(key);
  const Fingerprinter fingerprinter(block.table.genes);
  std::vector<Action> actions;
  for (Experiment& experiment : block.experiments) {
    experiment.id = file.ids.at(block.first + actions.size());
    actions.push_back(Decide(key, experiment, fingerprinter(experiment.values.view())));
  }
  const auto record = [&](std::span<const Experiment> sent, const v1::Acknowledgement& answer) {
    for (int i = 0; i < answer.outcomes_size(); ++i) {
      const Experiment& experiment = sent[i];
      file.acknowledged[experiment.id] = fingerprinter(experiment.values.view());
      file.withdrawn.erase(experiment.id);
      if (answer.outcomes(i) == v1::OUTCOME_STORED || answer.outcomes(i) == v1::OUTCOME_REPLACED) {
        held_[experiment.id] = {FeedMark{key, file.digest}, experiment.labels};
      }
    }
    key_of_digest_[file.digest] = key;
    journal_.sequence = answer.sequence();
    report.Add(sent, block.unnamed, answer);
  };
  for (std::size_t first = 0, end = 0; first < actions.size(); first = end) {
    while (end < actions.size() && actions[end] == actions[first]) ++end;
    const auto run = std::span(block.experiments).subspan(first, end - first);
    if (actions[first] == Action::kLeave) {
      for (const Experiment& experiment : run) left.push_back(experiment.id);
      continue;
    }
    options.replace = actions[first] == Action::kReplace;
    try {
      client_.Send(project_, block.table.genes, run, options, record);
    } catch (Error& error) {
      if (error.experiment) *error.experiment += first;
      throw;
    }
  }
}

// Experiments that the file no longer holds were mistakes, if it is mostly the same table or its
// last line was unfinished. Otherwise an instrument has used the name again, for another run.
void Delivery::Withdraw(const Source& source, std::uint64_t key, bool was_cut) {
  FedFile& file = journal_.files.at(key);
  const std::unordered_set<std::string> present(file.ids.begin(), file.ids.end());
  std::vector<std::string> gone;
  std::size_t kept = 0;
  for (const std::string& id : file.completed_ids) {
    if (present.contains(id)) {
      ++kept;
    } else if (Owns(key, id)) {
      gone.push_back(id);
    }
  }
  const std::string what = fmt::format("{}: it no longer holds {}", source.path.string(),
                                       Count(gone.size(), "experiment"));
  if (gone.size() > std::max<std::size_t>(kept, was_cut ? 1 : 0)) {
    Note(fmt::format("{}, which stay unless you retract them: {}", what, Sample(gone)));
  } else if (!gone.empty()) {
    journal_.sequence = client_.Retract(project_, gone).sequence();
    for (const std::string& id : gone) {
      file.withdrawn.insert(file.acknowledged.extract(id));
      held_.erase(id);
    }
    Note(fmt::format("{}, now retracted: {}", what, Sample(gone)));
  }
  file.completed_ids = file.ids;
}

}  // namespace silenced
