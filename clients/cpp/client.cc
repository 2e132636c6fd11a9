#include "clients/cpp/client.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "clients/cpp/connection.h"
#include "core/data/error.h"
#include "core/data/fingerprint.h"
#include "core/data/text.h"
#include "proto/wire/convert.h"

namespace silenced {
namespace {

// Upper bounds on the bytes of a request's version and ID, and of a field's tag and length.
constexpr std::size_t kEnvelopeBytes = 32;
constexpr std::size_t kFieldBytes = 6;
// Larger requests are no faster. This one takes a whole block of `silence send`.
constexpr std::size_t kUsualRequestBytes = std::size_t{28} << 20;
// Keeps a request within the daemon's limit on fields.
constexpr std::size_t kMostExperimentsAtOnce = 50'000;

v1::Request About(const std::string& project) {
  v1::Request request;
  request.set_project(project);
  return request;
}

Error TooLarge(std::size_t bytes, std::size_t limit) {
  return {ErrorCode::kTooLarge,
          fmt::format("a request of {} is over the daemon's limit of {}; send less at once, or "
                      "raise max_request_bytes in its configuration",
                      Bytes(bytes), Bytes(limit))};
}

Error Unintelligible() {
  return {ErrorCode::kInternal,
          "the daemon's reply does not fit the request; use a client of the daemon's version"};
}

}  // namespace

Client::Client(ClientOptions options)
    : connection_(std::make_unique<Connection>(std::move(options))) {}

Client::~Client() = default;

v1::Reply Client::Exchange(v1::Request& request) {
  if (!request.has_hello()) {
    // The daemon would drop the connection without a word.
    const std::size_t bytes = request.ByteSizeLong() + (request.id().empty() ? kEnvelopeBytes : 0);
    if (bytes > limits().max_request_bytes()) throw TooLarge(bytes, limits().max_request_bytes());
  }
  return connection_->Exchange(request);
}

v1::Reply Client::Call(v1::Request& request, v1::Reply::BodyCase expected) {
  v1::Reply reply = Exchange(request);
  if (reply.body_case() != expected) throw Unintelligible();
  return reply;
}

const v1::Hello& Client::Hello() {
  v1::Request request;
  request.mutable_hello();
  return hello_.emplace(Call(request, v1::Reply::kHello).hello());
}

v1::ProjectList Client::List() {
  v1::Request request;
  request.mutable_list();
  return Call(request, v1::Reply::kList).list();
}

v1::Acknowledgement Client::Create(const std::string& project, const v1::Settings& settings,
                                   std::span<const std::string> regulators) {
  v1::Request request = About(project);
  *request.mutable_create()->mutable_settings() = settings;
  request.mutable_create()->mutable_regulators()->Assign(regulators.begin(), regulators.end());
  return Call(request, v1::Reply::kAcknowledgement).acknowledgement();
}

void Client::Delete(const std::string& project) {
  v1::Request request = About(project);
  request.mutable_remove();
  Call(request, v1::Reply::kAcknowledgement);
}

v1::Status Client::Status(const std::string& project) {
  v1::Request request = About(project);
  request.mutable_status();
  return Call(request, v1::Reply::kStatus).status();
}

v1::Genes Client::Genes(const std::string& project, std::size_t most) {
  v1::Request request = About(project);
  request.mutable_genes()->set_most(most);
  return std::move(*Call(request, v1::Reply::kGenes).mutable_genes());
}

void Client::Send(const std::string& project, std::span<const std::string> genes,
                  std::span<const Experiment> experiments, const SendOptions& options,
                  const Acknowledged& acknowledged) {
  if (genes.size() > limits().max_genes()) {
    throw Error(ErrorCode::kTooLarge,
                fmt::format("{} are over the daemon's limit of {}; send fewer genes, or raise "
                            "max_genes in its configuration",
                            Count(genes.size(), "gene"), Count(limits().max_genes(), "gene")));
  }
  v1::Request request = About(project);
  v1::SendRequest& send = *request.mutable_send();
  const auto name_genes = [&] {
    send.clear_panel_hash();
    send.mutable_genes()->Assign(genes.begin(), genes.end());
  };
  send.set_panel_hash(options.panel_hash);
  if (options.panel_hash == 0 || options.panel_hash != HashNames(genes)) name_genes();
  send.set_replace(options.replace);
  send.set_accept_panel(options.accept_panel);
  send.set_rehearsal(options.rehearsal);
  send.set_sender(options.sender);

  for (std::size_t first = 0, end = 0; first < experiments.size(); first = end) {
    send.clear_experiments();
    const std::size_t overhead = request.ByteSizeLong() + kEnvelopeBytes + kFieldBytes;
    for (std::size_t bytes = overhead;
         end < std::min(experiments.size(), first + kMostExperimentsAtOnce); ++end) {
      v1::Experiment experiment = ToWire(experiments[end]);
      bytes += experiment.ByteSizeLong() + kFieldBytes;
      if (bytes > std::min(kUsualRequestBytes, limits().max_request_bytes()) && end > first) break;
      *send.add_experiments() = std::move(experiment);
    }
    v1::Reply reply;
    try {
      reply = Call(request, v1::Reply::kAcknowledgement);
    } catch (Error& error) {
      if (send.panel_hash() != 0 && error.code == ErrorCode::kNotFound) {
        name_genes();
        end = first;
        continue;
      }
      if (error.experiment) *error.experiment += first;
      throw;
    }
    if (reply.acknowledgement().outcomes_size() != send.experiments_size()) throw Unintelligible();
    acknowledged(experiments.subspan(first, end - first), reply.acknowledgement());
  }
}

v1::Acknowledgement Client::Retract(const std::string& project, std::span<const std::string> ids) {
  v1::Request request = About(project);
  request.mutable_retract()->mutable_ids()->Assign(ids.begin(), ids.end());
  return Call(request, v1::Reply::kAcknowledgement).acknowledgement();
}

v1::Acknowledgement Client::RetractBatch(const std::string& project, const std::string& batch) {
  v1::Request request = About(project);
  request.mutable_retract()->set_batch(batch);
  return Call(request, v1::Reply::kAcknowledgement).acknowledgement();
}

v1::Acknowledgement Client::Purge(const std::string& project, std::span<const std::string> ids) {
  v1::Request request = About(project);
  request.mutable_purge()->mutable_ids()->Assign(ids.begin(), ids.end());
  return Call(request, v1::Reply::kAcknowledgement).acknowledgement();
}

v1::Backup Client::Backup(const std::string& folder) {
  v1::Request request;
  request.mutable_backup()->set_folder(folder);
  return Call(request, v1::Reply::kBackup).backup();
}

v1::Acknowledgement Client::Release(const std::string& project, std::span<const std::string> ids) {
  v1::Request request = About(project);
  request.mutable_release()->mutable_ids()->Assign(ids.begin(), ids.end());
  return Call(request, v1::Reply::kAcknowledgement).acknowledgement();
}

v1::Acknowledgement Client::Relabel(const std::string& project, const v1::RelabelRequest& labels) {
  v1::Request request = About(project);
  *request.mutable_relabel() = labels;
  return Call(request, v1::Reply::kAcknowledgement).acknowledgement();
}

v1::Acknowledgement Client::Configure(const std::string& project,
                                      const v1::ConfigureRequest& changes) {
  v1::Request request = About(project);
  *request.mutable_configure() = changes;
  return Call(request, v1::Reply::kAcknowledgement).acknowledgement();
}

void Client::Experiments(const std::string& project, bool with_values,
                         const std::function<void(const v1::ExperimentPage&)>& consume,
                         const std::string& pin) {
  v1::Request request = About(project);
  v1::ExperimentsRequest& query = *request.mutable_experiments();
  query.set_with_values(with_values);
  query.set_pin(pin);
  do {
    const v1::Reply reply = Call(request, v1::Reply::kExperiments);
    consume(reply.experiments());
    query.set_page(reply.experiments().next_page());
  } while (!query.page().empty());
}

v1::Status Client::Wait(const std::string& project, std::uint64_t sequence) {
  v1::Request request = About(project);
  request.mutable_wait()->set_sequence(sequence);
  return Call(request, v1::Reply::kStatus).status();
}

void Client::Edges(const std::string& project, std::optional<std::uint64_t> top,
                   const std::function<void(const v1::EdgePage&)>& consume) {
  v1::EdgesRequest query;
  query.set_top(top.value_or(0));
  query.set_all(!top);
  Edges(project, query, consume);
}

void Client::Edges(const std::string& project, const v1::EdgesRequest& query,
                   const std::function<void(const v1::EdgePage&)>& consume) {
  v1::Request request = About(project);
  *request.mutable_edges() = query;
  do {
    const v1::Reply reply = Call(request, v1::Reply::kEdges);
    consume(reply.edges());
    request.mutable_edges()->set_page(reply.edges().next_page());
  } while (!request.edges().page().empty());
}

v1::Explanation Client::Explain(const std::string& project, const v1::ExplainRequest& query) {
  v1::Request request = About(project);
  *request.mutable_explain() = query;
  return Call(request, v1::Reply::kExplanation).explanation();
}

v1::History Client::History(const std::string& project, const v1::HistoryRequest& query) {
  v1::Request request = About(project);
  *request.mutable_history() = query;
  return Call(request, v1::Reply::kHistory).history();
}

v1::Diff Client::Diff(const std::string& project, const v1::DiffRequest& query) {
  v1::Request request = About(project);
  *request.mutable_diff() = query;
  return Call(request, v1::Reply::kDiff).diff();
}

void Client::Pin(const std::string& project, const v1::PinRequest& pin) {
  v1::Request request = About(project);
  *request.mutable_pin() = pin;
  Call(request, v1::Reply::kAcknowledgement);
}

void Client::Unpin(const std::string& project, const std::string& name) {
  v1::Request request = About(project);
  request.mutable_unpin()->set_name(name);
  Call(request, v1::Reply::kAcknowledgement);
}

v1::PinList Client::Pins(const std::string& project, const std::string& name) {
  v1::Request request = About(project);
  request.mutable_pins()->set_name(name);
  return Call(request, v1::Reply::kPins).pins();
}

std::uint64_t Client::StartJob(const std::string& project, const v1::StartJobRequest& job) {
  v1::Request request = About(project);
  *request.mutable_start_job() = job;
  return Call(request, v1::Reply::kAcknowledgement).acknowledgement().job();
}

void Client::CancelJob(const std::string& project, std::uint64_t job) {
  v1::Request request = About(project);
  request.mutable_cancel_job()->set_job(job);
  Call(request, v1::Reply::kAcknowledgement);
}

v1::JobList Client::Jobs(const std::string& project) {
  v1::Request request = About(project);
  request.mutable_jobs();
  return Call(request, v1::Reply::kJobs).jobs();
}

v1::Job Client::FollowJob(const std::string& project, std::uint64_t job,
                          const std::function<void(const v1::Job&)>& progress) {
  v1::Request request = About(project);
  request.mutable_jobs()->set_job(job);
  request.mutable_jobs()->set_follow(true);
  while (true) {
    const v1::JobList list = Call(request, v1::Reply::kJobs).jobs();
    if (list.jobs_size() != 1) throw Unintelligible();
    if (list.jobs(0).state() > v1::Job::RUNNING) return list.jobs(0);
    progress(list.jobs(0));
  }
}

v1::Snapshot Client::Snapshot(const std::string& project) {
  v1::Request request = About(project);
  request.mutable_snapshot();
  return std::move(*Call(request, v1::Reply::kSnapshot).mutable_snapshot());
}

}  // namespace silenced
