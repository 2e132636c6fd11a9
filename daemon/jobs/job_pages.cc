#include "daemon/jobs/job_pages.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "daemon/jobs/job_files.h"

namespace silenced {
namespace {

struct ResultToken {
  std::uint64_t job = 0;
  std::uint64_t run = 0;
  std::uint64_t total = 0;
  std::uint64_t index = 0;
};

void KeepFirst(v1::EdgeList& list, int count) {
  if (count >= list.regulators_size()) return;
  list.mutable_regulators()->Truncate(count);
  list.mutable_targets()->Truncate(count);
  list.mutable_scores()->Truncate(count);
  list.mutable_weights()->Truncate(count);
  for (v1::Column& column : *list.mutable_columns()) column.mutable_numbers()->Truncate(count);
}

Error NoResult(const v1::Job& job, const std::string& project) {
  std::string cause = fmt::format("wait for it with `silence job follow {} {}`", project, job.id());
  if (job.state() == v1::Job::FAILED) cause = "it failed: " + job.failure();
  if (job.state() == v1::Job::CANCELLED) cause = "it was cancelled";
  return {ErrorCode::kNotFound, fmt::format("job {} has no result; {}", job.id(), cause)};
}

}  // namespace

bool AsksForJob(const v1::EdgesRequest& request) {
  if (!request.page().empty()) return request.page().size() == sizeof(ResultToken);
  return request.job() != 0 ||
         (!request.method().empty() && request.method() != Methods().front().name);
}

v1::EdgePage JobPage(Store& store, Jobs& jobs, const ProjectState& project,
                     const v1::EdgesRequest& request) {
  const bool first = request.page().empty();
  ResultToken token;
  v1::Job job;
  if (first) {
    job = jobs.Source(project.id, request);
    if (!job.has_result()) throw NoResult(job, project.name);
    token = {job.id(), job.result().sequence(), job.result().rows()};
  } else {
    std::memcpy(&token, request.page().data(), sizeof(token));
  }
  std::optional<v1::EdgePage> page =
      JobFiles(store, project.id, token.job).Page(token.run, token.index);
  const std::uint64_t before = token.index * JobFiles::kPageRows;
  if (!page || token.total < before) {
    throw Error(ErrorCode::kNotFound, "this result has been replaced; ask for it again");
  }
  if (first && page->table().empty() && !request.all()) {
    token.total = std::min<std::uint64_t>(
        token.total, request.top() > 0 ? request.top() : project.settings.top());
  }
  KeepFirst(*page->mutable_edges(),
            static_cast<int>(std::min(token.total - before, JobFiles::kPageRows)));
  page->set_total(token.total);
  page->set_sequence(project.cut.sequence);
  page->mutable_position()->set_applied_sequence(token.run);
  page->mutable_position()->set_state(v1::STATE_LIVE);
  if (first) *page->mutable_job() = job;
  ++token.index;
  if (before + JobFiles::kPageRows < token.total) page->set_next_page(&token, sizeof(token));
  return std::move(*page);
}

}  // namespace silenced
