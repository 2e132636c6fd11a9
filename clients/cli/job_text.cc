#include "clients/cli/job_text.h"

#include <fmt/core.h>

#include <array>
#include <limits>
#include <utility>

#include "clients/cli/arguments.h"
#include "clients/cli/console.h"

namespace silenced {

std::string JobStateName(const v1::Job& job) {
  return std::array{"queued", "running", "done", "failed", "cancelled"}.at(job.state());
}

std::string DescribeJob(const v1::Job& job) {
  const std::string name = fmt::format("job {} ({})", job.id(), job.title());
  if (job.state() == v1::Job::FAILED) return fmt::format("{} failed: {}", name, job.failure());
  std::string text = fmt::format("{} is {}", name, JobStateName(job));
  if (job.state() == v1::Job::RUNNING) text += fmt::format(": {:.0f}%", 100 * job.progress());
  if (!job.failure().empty()) text += ", after this: " + job.failure();
  if (job.has_eta_seconds()) text += ", ETA " + MinutesAndSeconds(job.eta_seconds());
  return text;
}

Argument JobArgument(std::uint64_t& job, std::string name) {
  const bool option = name.starts_with("--");
  return {.name = std::move(name),
          .value = option ? "N" : "",
          .help = option ? "The result of this job" : "The job's number",
          .take =
              [&](const std::string& text) {
                job = ParseCount(text, std::numeric_limits<std::int64_t>::max());
              },
          .required = !option};
}

}  // namespace silenced
