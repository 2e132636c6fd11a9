#include "daemon/jobs/job_book.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/data/text.h"
#include "daemon/jobs/job_files.h"
#include "daemon/log.h"
#include "daemon/project/moment.h"
#include "daemon/store/keys.h"
#include "daemon/store/parsing.h"
#include "proto/wire/analysis.h"

namespace silenced {
namespace {

constexpr std::size_t kMostOpenJobs = 32;
// Beside the newest network of each method.
constexpr std::size_t kEndedJobsKept = 20;

std::string TitleOf(const Analysis& analysis) {
  std::string title = analysis.method;
  for (const auto& [name, value] : analysis.run.options)
    title += fmt::format(" {}={}", name, value);
  if (!analysis.tag.empty()) title += ", " + analysis.tag;
  if (!analysis.versus.empty()) title += " versus " + analysis.versus;
  if (analysis.permutations > 0) title += ", " + Count(analysis.permutations, "permutation");
  if (analysis.resamples > 0) title += ", " + Count(analysis.resamples, "resample");
  if (analysis.fdr) title += fmt::format(", FDR {}", *analysis.fdr);
  if (analysis.folds > 0) title += ", prediction in " + Count(analysis.folds, "fold");
  if (!analysis.gene_sets.empty()) {
    title += ", enrichment in " + Count(analysis.gene_sets.size(), "gene set");
  }
  return title;
}

// Of the whole project, and not of a condition.
bool MakesNetwork(const JobEntry& entry) {
  const v1::Analysis& analysis = entry.record.analysis();
  return analysis.folds() == 0 && analysis.gene_sets().empty() && analysis.tag().empty();
}

bool HasNetwork(const JobEntry& entry) {
  return entry.summary().has_result() && MakesNetwork(entry);
}

}  // namespace

v1::Reply JobEntry::AsReply() const {
  v1::Reply reply;
  *reply.mutable_jobs()->add_jobs() = summary();
  return reply;
}

void JobEntry::Follow(Respond respond) {
  // An early answer is harmless, and sheds those who have gone.
  constexpr std::size_t kMostFollowers = 1000;
  if (followers.size() == kMostFollowers) WakeFollowers();
  followers.push_back(std::move(respond));
}

void JobEntry::WakeFollowers() {
  for (const Respond& respond : std::exchange(followers, {})) respond(AsReply());
}

JobBook::JobBook(Store& store, std::shared_ptr<const ProjectState> state)
    : project(std::move(state)), store_(store) {
  Reload();
}

void JobBook::Reload() {
  std::map<std::uint64_t, stored::Job> records;
  for (stored::Job& record : AllStored<stored::Job>(store_.database(), keys::Jobs(project->id))) {
    const std::uint64_t id = record.summary().id();
    records[id] = std::move(record);
  }
  for (const auto& [id, entry] : entries) {
    if (records.contains(id)) continue;
    entry->summary().set_state(v1::Job::CANCELLED);
    entry->summary().clear_rerun_after();
    entry->interrupt = true;
    entry->WakeFollowers();
  }
  for (auto& [id, record] : records) {
    std::shared_ptr<JobEntry>& entry = entries[id];
    if (!entry) entry = std::make_shared<JobEntry>();
    if (entry->busy) continue;
    entry->record = std::move(record);
    v1::Job& job = entry->summary();
    if (ResultIsGone(job)) {
      job.clear_result();
      if (job.state() == v1::Job::DONE) job.set_state(v1::Job::QUEUED);
    }
    if (entry->active()) job.set_state(v1::Job::QUEUED);
  }
}

bool JobBook::ResultIsGone(const v1::Job& job) const try {
  return job.has_result() &&
         !store_.database().Get(Family::kResults,
                                keys::ResultPage(project->id, job.id(), job.result().sequence(), 0),
                                [](std::string_view) {});
} catch (const Error&) {
  return false;
}

v1::Acknowledgement JobBook::Start(const ProjectState& now, const v1::StartJobRequest& request,
                                   const std::string& digest) {
  const Analysis analysis = FromWire(request.analysis());
  analysis.Check();
  if (const std::size_t usable = now.experiments - now.quarantined;
      usable < kLeastExperiments && request.rerun_after() == 0) {
    throw Error(fmt::format("a job needs at least {} experiments, but the project has {}",
                            kLeastExperiments, Count(usable, "usable one")));
  }
  const auto open = [](const auto& job) { return job.second->active() || job.second->reruns(); };
  if (std::cmp_greater_equal(std::count_if(entries.begin(), entries.end(), open), kMostOpenJobs)) {
    throw Error(ErrorCode::kTooLarge,
                fmt::format("the project has {} jobs to run, which is the limit; wait for one, or "
                            "cancel it",
                            kMostOpenJobs));
  }
  ForgetOld();

  const auto entry = std::make_shared<JobEntry>();
  *entry->record.mutable_analysis() = ToWire(analysis);
  *entry->record.mutable_moment() = MomentOf(now);
  v1::Job& job = entry->summary();
  job.set_id(entries.empty() ? 1 : entries.rbegin()->first + 1);
  job.set_title(TitleOf(analysis));
  job.set_rerun_after(request.rerun_after());
  job.set_sequence(now.cut.sequence);
  v1::Acknowledgement answer = Commit(entry->record, digest);
  entries[job.id()] = entry;
  return answer;
}

v1::Acknowledgement JobBook::Cancel(std::uint64_t job, const std::string& digest) {
  JobEntry& entry = Find(job);
  if (!entry.active() && !entry.reruns() && entry.summary().state() != v1::Job::CANCELLED) {
    throw Error(ErrorCode::kConflict, fmt::format("job {} has ended already", job));
  }
  stored::Job record = entry.record;
  record.mutable_summary()->set_state(v1::Job::CANCELLED);
  record.mutable_summary()->clear_rerun_after();
  record.mutable_summary()->clear_eta_seconds();
  v1::Acknowledgement answer = Commit(record, digest);
  entry.summary() = record.summary();
  entry.interrupt = true;
  entry.WakeFollowers();
  if (!entry.busy) Save(entry);
  return answer;
}

v1::Acknowledgement JobBook::Commit(const stored::Job& record, const std::string& digest) {
  v1::Acknowledgement answer;
  answer.set_sequence(record.moment().sequence());
  answer.set_job(record.summary().id());
  Store::Transaction transaction(store_, project->id);
  transaction.Put(record);
  transaction.PutReceipt(digest, answer);
  transaction.Write();
  return answer;
}

void JobBook::QueueReruns() {
  for (const auto& [id, entry] : entries) {
    v1::Job& job = entry->summary();
    if (entry->active() || !entry->reruns() || project->cut.sequence < job.sequence() ||
        project->cut.sequence - job.sequence() < job.rerun_after()) {
      continue;
    }
    *entry->record.mutable_moment() = MomentOf(*project);
    job.set_sequence(project->cut.sequence);
    job.set_state(v1::Job::QUEUED);
    job.clear_progress();
    job.clear_failure();
    Save(*entry);
  }
}

void JobBook::Save(const JobEntry& entry) {
  try {
    Store::Transaction transaction(store_, project->id);
    transaction.Put(entry.record);
    transaction.Write();
    if (!entry.active()) JobFiles(store_, project->id, entry.summary().id()).ErasePieces();
  } catch (const Error& error) {
    LogWarning(fmt::format("{}: a job's state is not stored: {}", project->name, error.what()));
  }
}

JobEntry& JobBook::Find(std::uint64_t job) const {
  if (const auto found = entries.find(job); found != entries.end()) return *found->second;
  throw Error(ErrorCode::kNotFound,
              fmt::format("the project has no job {}; `silence job list {}` shows its jobs", job,
                          project->name));
}

const JobEntry& JobBook::NewestNetwork(const std::string& method) const {
  FindMethod(method);
  const JobEntry* newest = nullptr;
  std::string remedy =
      fmt::format("start one with `silence job start {} --method {}`", project->name, method);
  for (const auto& [id, entry] : entries) {
    if (entry->record.analysis().method() != method || !MakesNetwork(*entry)) continue;
    if (entry->active()) {
      remedy = fmt::format("wait for it with `silence job follow {} {}`", project->name, id);
    }
    if (HasNetwork(*entry) && (newest == nullptr || entry->summary().result().sequence() >=
                                                        newest->summary().result().sequence())) {
      newest = entry.get();
    }
  }
  if (newest != nullptr) return *newest;
  throw Error(ErrorCode::kNotFound,
              fmt::format("no job has finished a network by {}; {}", method, remedy));
}

void JobBook::ForgetOld() {
  std::vector<std::uint64_t> ended;
  for (const auto& [id, entry] : entries) {
    if (entry->active() || entry->busy || entry->reruns()) continue;
    if (HasNetwork(*entry) && &NewestNetwork(entry->record.analysis().method()) == entry.get()) {
      continue;
    }
    ended.push_back(id);
  }
  for (std::size_t i = 0; i + kEndedJobsKept < ended.size(); ++i) {
    JobFiles(store_, project->id, ended[i]).EraseAll();
    entries.erase(ended[i]);
  }
}

}  // namespace silenced
