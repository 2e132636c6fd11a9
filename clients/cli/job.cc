#include <fmt/core.h>

#include <limits>

#include "clients/cli/analysis_arguments.h"
#include "clients/cli/arguments.h"
#include "clients/cli/command.h"
#include "clients/cli/console.h"
#include "clients/cli/job_text.h"
#include "clients/cli/json.h"
#include "clients/cpp/client.h"
#include "core/data/text.h"
#include "proto/wire/analysis.h"

namespace silenced {
namespace {

void FollowToTheEnd(Client& client, const std::string& project, std::uint64_t id) {
  Progress progress(fmt::format("job {}", id));
  const v1::Job job = client.FollowJob(project, id, [&](const v1::Job& now) {
    if (!now.failure().empty()) NoteOnce(DescribeJob(now));
    progress.Update(now.has_eta_seconds() ? now.progress() : 0, now.eta_seconds());
  });
  if (job.state() != v1::Job::DONE) throw Error(DescribeJob(job));
  Note(fmt::format("{}; 'silence edges {} --job {}' prints its result", DescribeJob(job), project,
                   id));
}

class JobStartCommand : public Command {
 public:
  Usage Describe() override {
    Usage usage{"job start",
                "Start a job on the experiments as they are now, and print its number",
                {ProjectArgument(project_)},
                R"(The job computes what 'silence infer' would. It goes on after a restart of the
daemon, and never holds up ingest or the live network.

Example:
  silence job start liver --method consensus --rerun-after 50 --wait
  silence edges liver --method consensus > edges.tsv)"};
    analysis_.Declare(usage);
    for (Argument& argument : usage.arguments) {
      if (argument.name != "--top") continue;
      argument.help =
          "How many edges to keep (default 2,000,000 of a plain network, else as infer)";
      argument.take = [this, take = argument.take](const std::string& text) {
        top_given_ = true;
        take(text);
      };
    }
    usage.arguments.push_back(
        {"--rerun-after", "N", "Run again after every N changes to the project",
         [this](const std::string& text) {
           request_.set_rerun_after(ParseCount(text, std::numeric_limits<std::uint32_t>::max()));
         }});
    usage.arguments.push_back(Flag("--wait", "Follow the job to its end", wait_));
    return usage;
  }

  void Run(const ClientOptions& daemon) override {
    *request_.mutable_analysis() = ToWire(analysis_.Read());
    if (!top_given_ && IsPlainNetwork(request_.analysis()))
      request_.mutable_analysis()->clear_top();
    Client client(daemon);
    const std::uint64_t job = client.StartJob(project_, request_);
    Print(fmt::format("{}\n", job));
    if (wait_) FollowToTheEnd(client, project_, job);
  }

 private:
  std::string project_;
  AnalysisArguments analysis_;
  v1::StartJobRequest request_;
  bool top_given_ = false;
  bool wait_ = false;
};

class JobListCommand : public Command {
 public:
  Usage Describe() override {
    return {"job list",
            "List a project's jobs, with their progress",
            {ProjectArgument(project_), Flag("--json", "Print JSON", json_)}};
  }

  void Run(const ClientOptions& daemon) override {
    const v1::JobList list = Client(daemon).Jobs(project_);
    if (json_) return Print(JobListJson(list));
    if (list.jobs().empty()) return Note("there are no jobs; 'silence job start' starts one");
    std::string text;
    for (const v1::Job& job : list.jobs()) {
      text += DescribeJob(job);
      if (job.has_result())
        text += "; result from " + Count(job.result().experiments(), "experiment");
      if (job.rerun_after() > 0) text += "; reruns after " + Count(job.rerun_after(), "change");
      text += '\n';
    }
    Print(text);
  }

 private:
  std::string project_;
  bool json_ = false;
};

class JobFollowCommand : public Command {
 public:
  Usage Describe() override {
    return {"job follow",
            "Show a job's progress until it ends",
            {ProjectArgument(project_), JobArgument(job_)},
            "The exit status is 1 unless the job is done. Ctrl-C leaves it running."};
  }

  void Run(const ClientOptions& daemon) override {
    Client client(daemon);
    FollowToTheEnd(client, project_, job_);
  }

 private:
  std::string project_;
  std::uint64_t job_ = 0;
};

class JobCancelCommand : public Command {
 public:
  Usage Describe() override {
    return {"job cancel",
            "Stop a job and its reruns; its last result stays",
            {ProjectArgument(project_), JobArgument(job_)}};
  }

  void Run(const ClientOptions& daemon) override {
    Client(daemon).CancelJob(project_, job_);
    Note(fmt::format("{}: cancelled job {}", project_, job_));
  }

 private:
  std::string project_;
  std::uint64_t job_ = 0;
};

}  // namespace

std::unique_ptr<Command> MakeJobStart() { return std::make_unique<JobStartCommand>(); }
std::unique_ptr<Command> MakeJobList() { return std::make_unique<JobListCommand>(); }
std::unique_ptr<Command> MakeJobFollow() { return std::make_unique<JobFollowCommand>(); }
std::unique_ptr<Command> MakeJobCancel() { return std::make_unique<JobCancelCommand>(); }

}  // namespace silenced
