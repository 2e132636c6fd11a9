// Requests to the daemon, with time-outs and safe retries.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "clients/cpp/client_options.h"
#include "core/data/experiment.h"
#include "silenced/v1/silenced.pb.h"

namespace silenced {

class Connection;

struct SendOptions {
  // As in SendRequest.
  bool replace = false;
  bool accept_panel = false;
  std::string sender;
  // From the project's status. It spares sending genes that are exactly the panel.
  std::uint64_t panel_hash = 0;
  // As in SendRequest: not zero for a dry run.
  std::uint64_t rehearsal = 0;
};

// Each call blocks until it is answered. After a lost connection or a retryable refusal the same
// bytes are sent again, which the daemon never applies twice. A refusal is thrown as Error, and so
// is a missing answer (kUnavailable), after which a change may or may not have been made.
//
// For one thread at a time.
class Client {
 public:
  // Receives the experiments of one request, once they are on disk, with its acknowledgement.
  using Acknowledged = std::function<void(std::span<const Experiment>, const v1::Acknowledgement&)>;

  explicit Client(ClientOptions options = {});
  ~Client();

  // Asks anew for the daemon's version and limits.
  const v1::Hello& Hello();

  v1::ProjectList List();
  v1::Acknowledgement Create(const std::string& project, const v1::Settings& settings,
                             std::span<const std::string> regulators = {});
  void Delete(const std::string& project);
  v1::Status Status(const std::string& project);
  // With `most`, only the first so many of each list.
  v1::Genes Genes(const std::string& project, std::size_t most = 0);

  // Over 28 MiB, or the daemon's limit, it takes several requests; those acknowledged before an
  // error stay stored. An Error's `experiment` indexes `experiments`.
  void Send(const std::string& project, std::span<const std::string> genes,
            std::span<const Experiment> experiments, const SendOptions& options,
            const Acknowledged& acknowledged);
  v1::Acknowledgement Retract(const std::string& project, std::span<const std::string> ids);
  v1::Acknowledgement RetractBatch(const std::string& project, const std::string& batch);
  // Returns once no file of the data folder holds their values.
  v1::Acknowledgement Purge(const std::string& project, std::span<const std::string> ids);
  v1::Acknowledgement Release(const std::string& project, std::span<const std::string> ids);
  v1::Acknowledgement Relabel(const std::string& project, const v1::RelabelRequest& labels);
  v1::Acknowledgement Configure(const std::string& project, const v1::ConfigureRequest& changes);

  // Hands over the stored experiments of one moment or of a pin, in one page or more.
  void Experiments(const std::string& project, bool with_values,
                   const std::function<void(const v1::ExperimentPage&)>& consume,
                   const std::string& pin = {});

  // Returns once the network reflects `sequence`, or the project's state is failed.
  v1::Status Wait(const std::string& project, std::uint64_t sequence);

  // Hands over the best `top` edges of one revision, or with no `top` all, in one page or more.
  void Edges(const std::string& project, std::optional<std::uint64_t> top,
             const std::function<void(const v1::EdgePage&)>& consume);
  // The same for any query, such as for a job's result.
  void Edges(const std::string& project, const v1::EdgesRequest& query,
             const std::function<void(const v1::EdgePage&)>& consume);
  v1::Snapshot Snapshot(const std::string& project);

  v1::Explanation Explain(const std::string& project, const v1::ExplainRequest& query);
  v1::History History(const std::string& project, const v1::HistoryRequest& query);
  v1::Diff Diff(const std::string& project, const v1::DiffRequest& query);
  void Pin(const std::string& project, const v1::PinRequest& pin);
  void Unpin(const std::string& project, const std::string& name);
  // All, or the one with this name.
  v1::PinList Pins(const std::string& project, const std::string& name = {});

  // Returns the job's number.
  std::uint64_t StartJob(const std::string& project, const v1::StartJobRequest& job);
  void CancelJob(const std::string& project, std::uint64_t job);
  v1::JobList Jobs(const std::string& project);
  // Returns once the job is neither queued nor running. `progress` sees it meanwhile.
  v1::Job FollowJob(const std::string& project, std::uint64_t job,
                    const std::function<void(const v1::Job&)>& progress);

  // `folder` is the full path of a new or empty one, on the daemon's machine.
  v1::Backup Backup(const std::string& folder);

  // Sends any request, after giving it its version and ID.
  v1::Reply Exchange(v1::Request& request);

 private:
  friend class Subscriber;

  const v1::Hello& limits() { return hello_ ? *hello_ : Hello(); }
  v1::Reply Call(v1::Request& request, v1::Reply::BodyCase expected);

  std::unique_ptr<Connection> connection_;
  std::optional<v1::Hello> hello_;
};

}  // namespace silenced
